title: DHL
statuses: DHL Unified

payloads:
  - recognise: shipments[0].id && (shipments[0].service || shipments[0].events || shipments[0].status)
    parcels: shipments
    numbers_are_reused: true
    parcel:
      shipment_id: id
      carrier: joined(' ', 'DHL', service)
      order_id: "[details.references][] | [?type == 'customer-reference' || type == 'customer-order-number'] | [0].number"
      delivery_address: destination.address | streetAddress && joined(', ', streetAddress, addressLocality, postalCode)
      zip_code: destination.address.postalCode
      recipient_name: details.receiver | joined(' ', givenName, familyName) || name
      estimated_delivery: estimatedTimeOfDelivery || estimatedDeliveryTimeFrame.estimatedThrough
    scans: events || status
    scan:
      timestamp: timestamp
      status_code: statusCode || 'unknown'
      # By division, `status` is a code, a symbol or a sentence.
      carrier_code: match(status, '^\w{2,3}$')
      status_description: lines(description, match(status, '^.{4,}'), remark)

  # The Express API.
  - recognise: shipments[0].shipmentTrackingNumber
    parcels: shipments
    error: status != 'Success' && status
    parcel:
      shipment_id: shipmentTrackingNumber
      carrier: "'DHL Express'"
      zip_code: receiverDetails.postalAddress.postalCode
      recipient_name: receiverDetails.name
      estimated_delivery: estimatedDeliveryDate
    scans: events
    scan:
      timestamp: zoned(when(date, time), GMTOffset) || when(date, time) || date
      status_code: "'unknown'"
      carrier_code: typeCode
      status_description: description

  - recognise: title && status && (detail || instance || to_string(status) == '404')
    error: detail || title
    scans: events

webhook:
  - {header: Authorization}
  - {header: Authorization, prefix: "Bearer "}
  - {query: token}
