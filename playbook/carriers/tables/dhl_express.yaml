# Our reading of DHL's published list of Express checkpoints, as kept in the Karrio project.
codes:
  LABEL_CREATED: 104 SD
  PICKED_UP: PU SA
  IN_TRANSIT: AF AR BR CR DF FD PL TP TR
  OUT_FOR_DELIVERY: WC
  READY_FOR_PICKUP: CC
  DELIVERED unknown_damage: DD
  ATTEMPTED nobody_home: NH
  ATTEMPTED business_closed: CA
  ADDRESS_ISSUE moved: CM
  REFUSED: RD
  LOST lost: DS
  DELAYED delay: MC MS
  DELAYED not_attempted: MD
  DELAYED customs_action: HP
  DELAYED customs_processing: IC
  RETURNING returning: RT
  SCANNED informational: AD BN CS PY RR SC SM
vague:
  IN_TRANSIT: 102
  DELIVERED: OK 101
  ADDRESS_ISSUE address_not_found: BA
  DELAYED delay: ND OH
  DELAYED customs_processing: CD UD
  EXCEPTION: PD SS 103
