"""The pure core: what is decided about a shipment, with no clock, database, network or model."""
