# Our reading of DHL's published list for its German parcel division, as kept in the Karrio project.
codes:
  LABEL_CREATED: VA
  PICKED_UP: AE ES
  IN_TRANSIT: AA EE NB
  OUT_FOR_DELIVERY: PO
  EXCEPTION pickup_failed: AN
  EXCEPTION awaiting_pickup: ZF
  DELAYED customs_processing: ZO
  SCANNED informational: DD GT
vague:
  DELIVERED: ZU
  EXCEPTION: BV LA ZN
