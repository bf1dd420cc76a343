title: JSON rows, alone, in an array or under "scans"

payloads:
  # `publish` sends a parcel's history in this shape, with its details under `shipment`.
  - recognise: type(scans) == 'array' && (scans[0].shipment_id || shipment.shipment_id)
    scans: scans
    parcel:
      shipment_id: shipment.shipment_id
      carrier: shipment.carrier
      customer_id: shipment.customer_id
      delivery_address: shipment.address
      zip_code: shipment.zip_code
      package_type: shipment.package
      package_size: shipment.size
      merchant_id: shipment.merchant_id
      order_id: shipment.order_id
      depot_id: shipment.depot_id
      value: shipment.value
      signature_required: shipment.signature_required
      amount_due: shipment.amount_due
      promised_by: shipment.promised_by
      recipient_name: shipment.recipient.name
      recipient_phone: shipment.recipient.phone
      recipient_email: shipment.recipient.email
      recipient_language: shipment.recipient.language
      sms_consent: shipment.recipient.sms_consent
