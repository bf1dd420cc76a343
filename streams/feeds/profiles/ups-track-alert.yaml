title: UPS Track Alert
carrier: UPS
statuses: UPS

payloads:
  - recognise: trackingNumber && activityStatus
    parcel:
      shipment_id: trackingNumber
      estimated_delivery: scheduledDeliveryDate
    scan:
      timestamp: >-
        zoned(when(gmtActivityDate, gmtActivityTime), 'Z') || zoned(when(localActivityDate, localActivityTime), gmtOffset)
        || when(localActivityDate, localActivityTime) || localActivityDate
      status_code: activityStatus.type || activityStatus.code
      status_detail: "[activityStatus.code, activityStatus.descriptionCode]"
      status_description: activityStatus.description

# UPS signs nothing. This header repeats the secret that was given with the subscription.
webhook:
  - {header: credential}
