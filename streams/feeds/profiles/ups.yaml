title: UPS
carrier: UPS
statuses: UPS

payloads:
  - recognise: trackResponse
    parcels: "[trackResponse.shipment[].package[], trackResponse.shipment[?!package]][]"
    error: warnings[0].message
    parcel:
      shipment_id: trackingNumber || inquiryNumber
      order_id: referenceNumber[0].number
      delivery_address: >-
        packageAddress[?type == 'DESTINATION'] | [0].address
        | addressLine1 && joined(', ', addressLine1, addressLine2, addressLine3, city, joined(' ', stateProvince, postalCode))
      zip_code: packageAddress[?type == 'DESTINATION'] | [0].address.postalCode
      recipient_name: packageAddress[?type == 'DESTINATION'] | [0] | attentionName || name
      estimated_delivery: (deliveryDate[?type == 'RDD'] || deliveryDate[?type == 'SDD']) | [-1].date
      pickup_by: accessPointInformation.pickupByDate
    scans: activity
    scan:
      # gmtTime may have lost its leading zeros, and older replies have neither it nor an offset.
      timestamp: zoned(when(date, time), gmtOffset) || zoned(when(gmtDate, gmtTime), 'Z') || when(date, time) || date
      status_code: status.type || status.code
      status_detail: "[status.code, status.statusCode]"
      status_description: status.description

  # The API that came before it.
  - recognise: TrackResponse.Shipment
    parcels: "[TrackResponse.Shipment][].Package[]"
    parcel:
      shipment_id: TrackingNumber
      order_id: "[ReferenceNumber][] | [0].Value"
      estimated_delivery: RescheduledDeliveryDate
    scans: Activity
    scan:
      timestamp: zoned(when(Date, Time), GMTOffset) || when(Date, Time) || Date
      status_code: Status.Type || Status.StatusType.Code
      status_detail: Status.Code || Status.StatusCode.Code
      status_description: Status.Description || Status.StatusType.Description

  - recognise: response.errors || Fault.detail
    error: response.errors[0].message || Fault.detail.Errors.ErrorDetail.PrimaryErrorCode.Description || 'an error'
    scans: activity

webhook:
  - {header: credential}
  - {header: Authorization, prefix: "Bearer "}
  - {query: token}
