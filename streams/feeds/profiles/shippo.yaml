title: Shippo
statuses: Shippo

payloads:
  - recognise: event == 'track_updated' || contains(keys(@), 'tracking_history') || (event && data.object_id && contains(keys(@), 'test'))
    ignore: event && event != 'track_updated'
    test: test || carrier == 'shippo'
    parcels: data || @
    parcel:
      shipment_id: tracking_number
      carrier: carrier
      zip_code: address_to.zip
      order_id: match(metadata, '(?i)^(?:order\b[#:\s]*)?(.+)')
      estimated_delivery: eta
    scans: tracking_history || tracking_status
    scan:
      timestamp: status_date || object_created
      status_code: status || 'UNKNOWN'
      status_detail: substatus.code || (type(substatus) == 'string' && substatus)
      status_description: status_details || substatus.text
  - recognise: keys(@) == ['detail']
    error: detail
    scans: tracking_history

webhook:
  - {header: Shippo-Auth-Signature, part: v1, hmac_sha256: hex, signs: ["part:t", "text:.", body]}
  - {query: token}
