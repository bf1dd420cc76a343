# Our reading of the tracker statuses and details in EasyPost's client library. None says that nobody was home.
codes:
  LABEL_CREATED: pre_transit
  OUT_FOR_DELIVERY: out_for_delivery
  READY_FOR_PICKUP: available_for_pickup
  EXCEPTION cancelled: cancelled
  SCANNED informational: error
vague:
  IN_TRANSIT: in_transit
  DELIVERED: delivered
  RETURNING returning: return_to_sender
  EXCEPTION: failure
  SCANNED informational: unknown

details:
  - under: in_transit failure unknown
    codes:
      LABEL_CREATED: label_created
      OUT_FOR_DELIVERY: out_for_delivery
      READY_FOR_PICKUP: arrived_at_pickup_location
      DAMAGED: damaged
      REFUSED: refused
      LOST lost: lost
      DELAYED delay: missorted
      WEATHER_DELAY weather: weather_delay
      EXCEPTION cancelled: cancelled
    vague:
      DELAYED: delayed held
      RETURNING returning: return
      EXCEPTION: address_correction awaiting_information delivery_exception failure transit_exception
