"""One invented parcel, as each feed would tell of it: picked up, out for delivery, and then a shop found closed.

Its times are in Chicago, on the day before the tests' clock and on its morning.
"""

import json

NUMBER = "TRK4471"
TIMES = ["2026-03-02T15:10:00+00:00", "2026-03-02T19:05:00+00:00", "2026-03-02T22:40:00+00:00"]
CLOCKS = ["09:10", "13:05", "16:40"]
TEXTS = ["Taken from the bakery", "With Omar for today's round", "Shutters down at the shop"]


def _scans(build, *codes, newest_first=False):
    scans = [build(*each) for each in zip(TIMES, CLOCKS, TEXTS, *codes, strict=True)]
    return scans[::-1] if newest_first else scans


def easypost():
    def scan(utc, _, text, status, code):
        return {"datetime": utc, "message": text, "status": status, "status_detail": None, "carrier_code": code}

    tracker = {"object": "Tracker", "mode": "production", "tracking_code": NUMBER, "carrier": "USPS"}
    tracker["carrier_detail"] = {"destination_tracking_location": {"zip": "60614"}}
    tracker["tracking_details"] = _scans(scan, ["in_transit", "out_for_delivery", "in_transit"], ["03", "OF", "51"])
    return {"object": "Event", "description": "tracker.updated", "mode": "production", "result": tracker}


def shippo():
    def scan(utc, _, text, detail):
        return {"status_date": utc, "status": "TRANSIT", "substatus": {"code": detail}, "status_details": text}

    history = _scans(scan, ["package_accepted", "out_for_delivery", "delivery_attempted"])
    history[-1]["status_details"] = "The business was closed"
    track = {"carrier": "usps", "tracking_number": NUMBER, "address_to": {"zip": "60614"}, "metadata": "Order #88"}
    return {"event": "track_updated", "test": False, "data": track | {"tracking_history": history}}


def aftership():
    def scan(_, clock, text, subtag):
        return {"checkpoint_time": f"2026-03-02T{clock}:00", "tag": subtag[:-4], "subtag": subtag, "message": text}

    tracking = {"tracking_number": NUMBER, "slug": "ontrac", "order_id": "88", "destination_postal_code": "60614"}
    tracking["customers"] = [{"name": "Ines Vogt", "phone_number": "+13125550188", "email": None, "language": "de"}]
    tracking["checkpoints"] = _scans(scan, ["InTransit_002", "OutForDelivery_001", "AttemptFail_003"])
    return {"event": "tracking_update", "msg": tracking}


def karrio():
    def scan(_, clock, text, code):
        return {"date": "2026-03-02", "time": clock, "code": code, "description": text}

    tracker = {"carrier_name": "ups", "tracking_number": NUMBER, "test_mode": False}
    tracker["info"] = {"shipment_destination_postal_code": "60614"}
    tracker["events"] = _scans(scan, ["PU", "OF", "G3"], newest_first=True)
    return {"event": "tracker_updated", "data": tracker}


def ups():
    def scan(_, clock, text, kind, code):
        status = {"type": kind, "code": code, "description": text}
        return {"date": "20260302", "time": clock.replace(":", "") + "00", "gmtOffset": "-06:00", "status": status}

    package = {"trackingNumber": NUMBER, "deliveryDate": [{"type": "RDD", "date": "20260305"}]}
    package["packageAddress"] = [{"type": "DESTINATION", "address": {"postalCode": "606140000"}}]
    package["activity"] = _scans(scan, "IIX", ["OR", "OT", "55"], newest_first=True)
    return {"trackResponse": {"shipment": [{"inquiryNumber": NUMBER, "package": [package]}]}}


def ups_track_alert():
    status = {"type": "X", "code": "55", "description": TEXTS[-1], "descriptionCode": "022"}
    when = {"localActivityDate": "20260302", "localActivityTime": "164000", "gmtOffset": "-06.00"}
    return {"trackingNumber": NUMBER, "activityStatus": status, "scheduledDeliveryDate": "", **when}


def fedex():
    def scan(utc, _, text, kind, why):
        return {
            "date": utc,
            "eventType": kind,
            "eventDescription": text,
            "exceptionCode": "",
            "exceptionDescription": why,
        }

    result = {
        "trackingNumberInfo": {"trackingNumber": NUMBER},
        "lastUpdatedDestinationAddress": {"postalCode": "60614"},
    }
    result["scanEvents"] = _scans(scan, ["PU", "OD", "DE"], ["", "", "Business closed"], newest_first=True)
    return {"output": {"completeTrackResults": [{"trackResults": [result]}]}}


def usps():
    def scan(_, clock, text, code):
        return {"eventTimestamp": f"2026-03-02T{clock}:00Z", "GMTOffset": "-360", "eventType": text, "eventCode": code}

    events = _scans(scan, ["03", "OF", "51"], newest_first=True)
    return {"trackingNumber": NUMBER, "destinationZIP": "60614", "trackingEvents": events}


def dhl():
    def scan(utc, _, text, status, code):
        return {"timestamp": utc, "statusCode": status, "status": code, "description": text}

    shipment = {"id": NUMBER, "service": "express", "destination": {"address": {"postalCode": "60614"}}}
    shipment["details"] = {"references": {"type": "customer-reference", "number": "88"}}
    shipment["events"] = _scans(scan, ["transit", "transit", "failure"], ["PU", "WC", "CA"], newest_first=True)
    return {"shipments": [shipment]}


def x12_214():
    return (
        "ISA*00*          *00*          *02*WXYZ           *ZZ*BAKERY         *260302*1700*U*00401*000000007*0*P*>~\n"
        "GS*QM*WXYZ*BAKERY*20260302*1700*7*X*004010~\n"
        f"ST*214*0001~\nB10*{NUMBER}   *B77*WXYZ~\nL11*88*PO~\n"
        "N1*SH*THE BAKERY~\nN4*JOLIET*IL*60431~\nN1*CN*INES VOGT~\nN3*4 ELM ST~\nN4*CHICAGO*IL*60614~\n"
        "LX*1~\nAT7*AH*B1***20260302*1740*ET~\nAT7*AG*NS***20260305*1200*CT~\nAT7***AB*NA*20260305*0900~\n"
        "LX*2~\nAT7*AF*NS***20260302*0910*LT~\nLX*3~\nAT7*AJ*NS***20260302*1905*UT~\n"
        "SE*17*0001~\nGE*1*7~\nIEA*1*000000007~\n"
    )


def json_rows():
    def scan(utc, _, text, code):
        return {"trackingNumber": NUMBER, "carrier": "USPS", "eventTime": utc, "eventCode": code, "description": text}

    return _scans(scan, ["03", "OF", "51"])


WITH_HISTORY = {
    "easypost": easypost,
    "shippo": shippo,
    "aftership": aftership,
    "karrio": karrio,
    "ups": ups,
    "fedex": fedex,
    "usps": usps,
    "dhl": dhl,
    "x12-214": x12_214,
}
EVERY_FEED = WITH_HISTORY | {"ups-track-alert": ups_track_alert, "json": json_rows}


def as_bytes(payload):
    return (payload if isinstance(payload, str) else json.dumps(payload)).encode()
