# The five statuses of DHL's Unified tracking API, which every division shares.
codes:
  LABEL_CREATED: pre-transit
vague:
  IN_TRANSIT: transit
  DELIVERED: delivered
  EXCEPTION: failure
  SCANNED informational: unknown
