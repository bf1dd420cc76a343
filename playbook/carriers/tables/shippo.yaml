# Our reading of the statuses in Shippo's client library, and of substatuses described second-hand.
codes:
  LABEL_CREATED: PRE_TRANSIT
vague:
  IN_TRANSIT: TRANSIT
  DELIVERED: DELIVERED
  RETURNING returning: RETURNED
  EXCEPTION: FAILURE
  SCANNED informational: UNKNOWN

details:
  - under: TRANSIT FAILURE UNKNOWN
    codes:
      LABEL_CREATED: information_received
      PICKED_UP: package_accepted
      IN_TRANSIT: package_arrived package_departed package_forwarded package_processed package_processing
      OUT_FOR_DELIVERY: out_for_delivery
      READY_FOR_PICKUP: pickup_available
      DAMAGED: package_damaged
      LOST lost: package_disposed package_lost
      SCANNED informational: delivery_scheduled
    vague:
      ATTEMPTED: delivery_attempted notice_left
      ATTEMPTED no_access: location_inaccessible
      ADDRESS_ISSUE: address_issue
      DELAYED: delayed delivery_rescheduled package_held
      RETURNING returning: return_to_sender package_unclaimed
      EXCEPTION: contact_carrier package_undeliverable reschedule_delivery
