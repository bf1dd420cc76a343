title: Karrio
statuses: Karrio

payloads:
  - recognise: >-
      (carrier_name && tracking_number && contains(keys(@), 'events')) || results[0].object_type == 'tracker'
      || tracking.carrier_name || ((event || type) && (data.object_type || data.carrier_name))
    ignore: (event || type) && !starts_with(event || type, 'tracker')
    test: test_mode
    parcels: data || results || tracking || @
    error: messages[0].message
    parcel:
      shipment_id: tracking_number
      carrier: carrier_name
      order_id: info.order_id || metadata.order_id
      zip_code: info.shipment_destination_postal_code
      recipient_name: info.customer_name
      estimated_delivery: estimated_delivery
    scans: events
    scan:
      # Its timestamp ends in Z, but is often the local time.
      timestamp: when(date, time) || match(timestamp, '^[^Z]+') || date
      # Older versions give only the carrier's code.
      status_code: status || 'unknown'
      status_detail: reason
      carrier_code: code
      status_description: description

# Karrio signs nothing. This header holds the secret itself.
webhook:
  - {header: X-Event-Id}
