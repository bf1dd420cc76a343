title: EasyPost
statuses: EasyPost

payloads:
  # A webhook's event, a tracker, a page of trackers, or a shipment with its tracker.
  - recognise: object == 'Event' || object == 'Tracker' || (tracking_code && tracking_details) || trackers[0].tracking_code || tracker.tracking_code
    ignore: object == 'Event' && !result.tracking_details && !starts_with(description || '', 'tracker.')
    test: mode == 'test'
    parcels: result || trackers || tracker || @
    parcel:
      shipment_id: tracking_code
      carrier: carrier
      zip_code: carrier_detail.destination_tracking_location.zip
      estimated_delivery: carrier_detail.est_delivery_date_local || est_delivery_date
    scans: tracking_details
    scan:
      timestamp: datetime
      status_code: status || 'unknown'
      status_detail: status_detail
      carrier_code: carrier_code
      # The description is often the message again, with a date that could be taken for the next delivery's.
      status_description: (message && contains(description || '', message) && message) || lines(message, description)
  - recognise: "!apiVersion && error.code && error.message"
    error: error.message
    scans: tracking_details

webhook:
  - {header: X-Hmac-Signature, prefix: hmac-sha256-hex=, hmac_sha256: hex, secret_form: NFKD}
  - header: X-Hmac-Signature-V2
    prefix: hmac-sha256-hex=
    hmac_sha256: hex
    secret_form: NFKD
    signs: ["header:X-Timestamp", method, "header:X-Path", body]
  - {basic_password: true}
