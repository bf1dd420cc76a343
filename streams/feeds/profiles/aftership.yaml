title: AfterShip
statuses: AfterShip

payloads:
  - recognise: >-
      msg.tracking_number || data.tracking.slug || (meta.code && contains(keys(data || `{}`), 'trackings'))
      || data.checkpoints || (meta.code && data.slug && data.tag) || (tracking_number && contains(keys(@), 'checkpoints'))
    parcels: msg || data.tracking || data.trackings || (data.tracking_number && data) || (tracking_number && @)
    parcel:
      shipment_id: tracking_number
      carrier: slug
      order_id: order_id || order_number
      delivery_address: match(destination_raw_location, '^[0-9]+\w* .+')
      zip_code: destination_postal_code
      recipient_name: customers[0].name || customer_name
      recipient_phone: customers[0].phone_number || smses[0]
      recipient_email: customers[0].email || emails[0]
      recipient_language: customers[0].language || language
      estimated_delivery: >-
        latest_estimated_delivery.datetime || latest_estimated_delivery.datetime_max
        || courier_estimated_delivery_date.estimated_delivery_date || expected_delivery
      pickup_point: pickup_location
    scans: checkpoints
    scan:
      timestamp: checkpoint_time || created_at
      status_code: tag || 'Pending'
      status_detail: subtag
      # A later leg may be another carrier's, with other codes.
      carrier: slug
      carrier_code: raw_tag
      status_description: message || subtag_message
  - recognise: meta.code && meta.message
    error: meta.message
    scans: checkpoints

webhook:
  - {header: aftership-hmac-sha256, hmac_sha256: base64}
