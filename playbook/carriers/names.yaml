# Each name has a file under tables/. Case, spaces and punctuation never matter.
spellings:
  UPS: [United Parcel Service, UPSN, UPSS, UPSC, UPSDAP, ups-api]
  FedEx: [Federal Express, FDX, FDXE, FDXG, FDE, FDEG, FDEN, FXSP, FedExDefault, FedExSmartPost, fedex-api]
  USPS: [United States Postal Service, US Postal Service, US Mail, usps-api]
  DHL Express: [DHL, DHLE, MyDHL, dhl-api]
  DHL Parcel Germany: [DHL parcel-de, DHL Paket, dhl-germany]
  Canada Post: [Postes Canada, Canada Post Corporation, CPC, CPCC]
  # These are not carriers, but each has statuses of its own.
  X12: [X12 214, EDI 214]
  DHL Unified: [DHL Universal]
  EasyPost: []
  Shippo: []
  AfterShip: []
  Karrio: []

# DHL is not here, because each of its divisions has other codes.
one_table_for_every_service: [UPS, FedEx, USPS]
