title: X12 214
statuses: X12

# The segments are first made into this document, by streams/feeds/x12.py.
payloads:
  - recognise: x12_214
    test: is_test
    parcels: x12_214
    parcel:
      shipment_id: number || references.CN || references."2I"
      carrier: carrier
      order_id: references.PO || references.CR
      delivery_address: recipient | street && joined(', ', street, city, joined(' ', state, postcode))
      zip_code: recipient.postcode
      recipient_name: recipient.name
      estimated_delivery: estimate
    scans: scans
    scan:
      date: date
      time: time
      timezone: zone
      status_code: status
      status_detail: reason
      carrier_code: carrier_code
      status_description: remark
