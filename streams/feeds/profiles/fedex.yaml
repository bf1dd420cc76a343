title: FedEx
carrier: FedEx
statuses: FedEx

payloads:
  - recognise: output.completeTrackResults || completeTrackResults || trackingNumberInfo.trackingNumber
    parcels: (output || @).completeTrackResults[].trackResults[] || (trackingNumberInfo && @)
    numbers_are_reused: true
    error: error.message || error.code
    parcel:
      shipment_id: trackingNumberInfo.trackingNumber
      order_id: >-
        additionalTrackingInfo.packageIdentifiers[?type == 'CUSTOMER_REFERENCE' || type == 'PURCHASE_ORDER']
        | [0] | values[0] || value
      delivery_address: >-
        recipientInformation.address
        | streetLines[0] && joined(', ', streetLines, city, joined(' ', stateOrProvinceCode, postalCode))
      zip_code: recipientInformation.address.postalCode || lastUpdatedDestinationAddress.postalCode
      recipient_name: recipientInformation.contact.personName
      recipient_phone: recipientInformation.contact.phoneNumber
      estimated_delivery: >-
        (dateAndTimes[?type == 'ESTIMATED_DELIVERY'] | [0].dateTime) || estimatedDeliveryTimeWindow.window.ends
      pickup_point: >-
        holdAtLocation.locationContactAndAddress
        | (contact.companyName || address.streetLines[0]) && joined(', ', contact.companyName, address.streetLines, address.city)
    scans: scanEvents
    scan:
      timestamp: date
      status_code: eventType || derivedStatusCode
      status_detail: exceptionCode
      status_description: lines(eventDescription, exceptionDescription)
      pickup_point: (eventType == 'HP' || eventType == 'HL') && match(exceptionDescription, ':\s*([0-9].+)')

  - recognise: transactionId && errors
    error: errors[0].message || errors[0].code
    scans: scanEvents

webhook:
  - {header: fdx-signature, hmac_sha256: base64}
