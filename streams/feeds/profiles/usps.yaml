title: USPS
carrier: USPS
statuses: USPS

payloads:
  # A push holds its JSON in a string. Only that string and the timestamp are signed, so nothing beside it is read.
  - recognise: >-
      (timestamp && type(payload) == 'string') || contains(keys(@), 'trackingEvents')
      || (trackingNumber && (eventSummaries || statusSummary || statusCategory || error))
    parcels: "(payload && [parse(payload)][]) || (!payload && [@]) || `[]`"
    error: >-
      error.errors[0].detail || error.message || (eventSummaries && 'only a summary; ask with expand=DETAIL')
    parcel:
      shipment_id: trackingNumber || TrackInfo.ID
      zip_code: destinationZIP || destinationZIPCode || TrackInfo.DestinationZip
      estimated_delivery: >-
        expectedDeliveryDate || deliveryDateExpectation.expectedDeliveryDate
        || match(expectedDeliveryTimeStamp, '^[^Z]+')
        || predictedDeliveryDate || TrackInfo.ExpectedDeliveryDate
      pickup_by: returnDateNotice
    scans: trackingEvents || [TrackInfo.TrackSummary, TrackInfo.TrackDetail][]
    scan:
      # eventTimestamp is local, even where it ends in Z.
      timestamp: >-
        zoned(GMTTimestamp, 'Z') || zoned(match(eventTimestamp, '^[^Z]+'), GMTOffset) || match(eventTimestamp, '^[^Z]+')
        || zoned(when(EventDate, EventTime), GMTOffset) || when(EventDate, EventTime) || EventDate
      status_code: eventCode || EventCode
      status_description: eventType || Event

  - recognise: apiVersion && error
    error: error.errors[0].detail || error.message || 'an error'
    scans: trackingEvents

webhook:
  - {header: X-HMAC, hmac_sha256: base64, signs: ["json:timestamp", "json:payload"]}
