# Our reading of the event codes listed in the USPS-WebTools-Tracking project and seen in recorded replies.
# USPS's own list, in Publication 199, was not at hand.
digits: 2
codes:
  LABEL_CREATED: GX MA NP
  PICKED_UP: 03 80 OA PA TM
  IN_TRANSIT: 06 07 10 41 42 81 82 A1 DE EF L1 PC SF T1
  OUT_FOR_DELIVERY: OF 59 DG
  READY_FOR_PICKUP: 14 16
  COLLECTED: 17 43
  ATTEMPTED no_safe_place: 53 54 55
  ATTEMPTED signature_needed: 56
  ADDRESS_ISSUE address_not_found: 05
  REFUSED: 04
  DAMAGED: 12
  LOST lost: 11 32 33
  WEATHER_DELAY weather: WX
  DELAYED delay: LX TX
  DELAYED not_attempted: 71
  RETURNING returning: 09 21 22 23 24 25 26 27 29 31 44
  RETURNING deceased: 28
  SCANNED informational: DX VM VO
vague:
  IN_TRANSIT: NT TL
  DELIVERED: 01
  ATTEMPTED: 02 52
  ATTEMPTED no_access: 30
  ATTEMPTED business_closed: 51
  DELAYED delay: 08 15
  EXCEPTION: 46
