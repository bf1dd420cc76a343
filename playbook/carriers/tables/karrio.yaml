# Our reading of Karrio's tracking statuses and incident reasons. Its connectors often derive both wrongly, so
# nearly all are vague: the carrier's own code and text come first.
codes:
  OUT_FOR_DELIVERY: out_for_delivery
  READY_FOR_PICKUP: ready_for_pickup
  EXCEPTION cancelled: cancelled
vague:
  LABEL_CREATED: pending
  PICKED_UP: picked_up
  IN_TRANSIT: in_transit
  DELIVERED: delivered
  DELAYED: delivery_delayed
  RETURNING returning: return_to_sender
  EXCEPTION: delivery_failed on_hold
  SCANNED informational: unknown

details:
  - under: delivery_failed delivery_delayed on_hold
    vague:
      ATTEMPTED nobody_home: consignee_not_home consignee_not_available
      ATTEMPTED business_closed: consignee_business_closed
      ATTEMPTED signature_needed: consignee_verification_failed
      ATTEMPTED no_access: consignee_access_restricted
      ATTEMPTED no_safe_place: consignee_safe_place_unavailable
      ADDRESS_ISSUE: carrier_address_not_found consignee_incorrect_address
      REFUSED: consignee_refused consignee_cancelled
      DAMAGED: carrier_damaged_parcel
      LOST: carrier_parcel_lost
      DELAYED not_attempted: carrier_not_enough_time
      DELAYED delay: carrier_sorting_error carrier_vehicle_issue carrier_capacity_exceeded carrier_mechanical_delay force_majeure
      WEATHER_DELAY weather: weather_delay natural_disaster
      DELAYED customs_processing: customs_delay customs_inspection regulatory_hold
      DELAYED customs_action: customs_documentation customs_duties_unpaid
      EXCEPTION customs_refused: customs_prohibited
      EXCEPTION pickup_failed: retailer_not_ready
      EXCEPTION cancelled: retailer_cancelled
