# Our reading of AfterShip's published tags and subtags. A subtag that is not here falls back to its tag.
codes:
  LABEL_CREATED: InfoReceived
  OUT_FOR_DELIVERY: OutForDelivery
  READY_FOR_PICKUP: AvailableForPickup
  SCANNED informational: Pending Expired
vague:
  IN_TRANSIT: InTransit
  DELIVERED: Delivered
  ATTEMPTED: AttemptFail
  EXCEPTION: Exception

details:
  - under: Exception
    codes:
      ADDRESS_ISSUE moved: Exception_002
      REFUSED: Exception_003
      DAMAGED: Exception_012
      LOST lost: Exception_013 Exception_021
      WEATHER_DELAY weather: Exception_017
      DELAYED delay: Exception_016 Exception_019
      RETURNING returning: Exception_010
      RETURNED: Exception_011
      EXCEPTION cancelled: Exception_020
    vague:
      ADDRESS_ISSUE: Exception_007
      DELAYED: Exception_005
      DELAYED customs_processing: Exception_004
      DELAYED customs_action: Exception_018
      RETURNING returning: Exception_008
      EXCEPTION: Exception_001 Exception_006 Exception_009
  - under: AttemptFail
    codes:
      ATTEMPTED business_closed: AttemptFail_003
    vague:
      ATTEMPTED nobody_home: AttemptFail_002
  - under: Delivered
    codes:
      COLLECTED: Delivered_002
  - under: InTransit
    codes:
      PICKED_UP: InTransit_002 InTransit_013
      IN_TRANSIT: InTransit_003 InTransit_004 InTransit_005 InTransit_007 InTransit_008 InTransit_009
    vague:
      DELAYED customs_processing: InTransit_006
  - under: OutForDelivery
    codes:
      READY_FOR_PICKUP: OutForDelivery_002
      SCANNED informational: OutForDelivery_003 OutForDelivery_004
