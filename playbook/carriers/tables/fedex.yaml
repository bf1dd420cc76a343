# Our reading of FedEx's published scan codes, as kept in the Karrio project. FedEx publishes no table of exception
# codes, so the details are those seen in recorded replies. `07` and `007` are different codes.
codes:
  LABEL_CREATED: OC MD OX RP
  PICKED_UP: PU PX DO IP
  IN_TRANSIT: AA AC AF AR AX CC DP EA EO FD IX LO OF PF PL PM SF TR ED
  OUT_FOR_DELIVERY: OD AD
  READY_FOR_PICKUP: HL HP
  RETURNING returning: RS RT
  EXCEPTION awaiting_pickup: HA
  EXCEPTION cancelled: CA
  EXCEPTION pickup_failed: PD
  DELAYED customs_processing: CP
  SCANNED informational: AE AO AP AS CH DR DS EP IN LC LP PR RA RC RD RG RM RR SP US
vague:
  IN_TRANSIT: IT
  DELIVERED: DL
  DELAYED: DD DY
  DELAYED customs_processing: CD
  EXCEPTION: DE SE

details:
  - under: DE SE
    codes:
      ATTEMPTED nobody_home: 08 007
      ATTEMPTED payment_due: 93
      ADDRESS_ISSUE unit_missing: 03C
      REFUSED: 07
      DELAYED requested_day: 17
      DELAYED not_attempted: 31 42
      EXCEPTION awaiting_pickup: A13 A47
    vague:
      ADDRESS_ISSUE address_not_found: 03
      DELAYED delay: 84 083
  - under: DL
    codes:
      COLLECTED: 005
