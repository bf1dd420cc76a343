"""A few days of two merchants, small enough to count by eye. It starts on Tuesday, March 3."""

ACME = {"merchant_id": "acme", "depot_id": "north", "carrier": "Northline", "driver_id": "dan"}
BOLT = {"merchant_id": "bolt", "depot_id": "south", "carrier": "NORTHLINE", "driver_id": "eve"}


def two_merchants(depot):
    depot.customer()
    for shipment_id in ("A1", "A2", "A3", "A4"):
        depot.scan("OUT_FOR_DELIVERY", "", shipment_id, **ACME)
    depot.scan("OUT_FOR_DELIVERY", "", "BOLT1", **BOLT)
    depot.describe("A4", value="80.50")
    depot.clock.advance(hours=1)
    depot.scan("DELIVERED", "", "A1")
    depot.scan("ATTEMPTED", "Nobody home", "A2")
    depot.scan("ATTEMPTED", "Nobody home", "A3")
    depot.scan("LOST", "=Not on the van", "A4")
    depot.scan("DAMAGED", "Box is leaking, contents broken", "BOLT1")
    depot.clock.advance(days=1)
    depot.scan("DELIVERED", "", "A2", driver_id="fay")  # as promised
    depot.clock.advance(days=2)
    depot.scan("DELIVERED", "", "A3")  # two days after the day promised
    depot.scan("PICKED_UP", "", "A5", **ACME)
