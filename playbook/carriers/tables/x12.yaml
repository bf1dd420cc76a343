# Our reading of X12's shipment statuses (element 1650) and reasons (element 1651), as listed in the Stupidedi project.
# A reason under a status of ordinary progress only explains the timing, so it is not read there.
codes:
  LABEL_CREATED: XB
  PICKED_UP: AF CP
  IN_TRANSIT: AM AN AR AV BA BC CL I1 J1 L1 OA P1 R1 RL X4 X6
  OUT_FOR_DELIVERY: AJ S1 X1 X5
  DELIVERED: D1
  DAMAGED: A9
  RETURNING returning: A3
  EXCEPTION cancelled: CA
  DELAYED customs_processing: K1 PR
  SCANNED informational: AI CD OO X3 X8
vague:
  ATTEMPTED: AH
  REFUSED: A7
  DELAYED delay: SD AP

details:
  - under: AH AP
    codes:
      ATTEMPTED nobody_home: AQ
      ATTEMPTED business_closed: B1 B9
      ATTEMPTED payment_due: C8 C9
  - under: A7
    codes:
      REFUSED payment_due: C8 C9
      REFUSED unknown_damage: AK
  - under: AH AP SD
    codes:
      ADDRESS_ISSUE address_not_found: A2
      REFUSED refused: BS
      DAMAGED: AK
      WEATHER_DELAY weather: AO
      DELAYED requested_day: AD C3 C4
      DELAYED not_attempted: AN BH T7 D2 T2 T3
      DELAYED delay: A1 AA AF AH AI AJ AL AW BE BF BI D1 P1 P2
      DELAYED customs_processing: AS BD CA F2
      DELAYED customs_action: AR AT
      EXCEPTION awaiting_pickup: C1
      EXCEPTION pickup_failed: AX AY
      RETURNING returning: BT
  - under: AH AP
    codes:
      # "Unable to locate" at the delivery stage is said of the address.
      ADDRESS_ISSUE address_not_found: A5
