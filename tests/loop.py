"""A live desk between fake providers, with a short way to say what the customer and Twilio do."""

from functools import cached_property

from tests.depot import Depot

PHONE = "+13125550142"


class Loop(Depot):
    def __init__(self, depot, twilio):
        super().__init__(depot.runtime, depot.clock)
        self.twilio = twilio

    @cached_property
    def web(self):
        from starlette.testclient import TestClient  # slow to import, and most tests have no use for it

        from parceldesk.web import app_for

        return TestClient(app_for(self.runtime))

    def tell(self, status, note="", shipment_id="S1", **fields):
        """A scan, and whatever it sends."""
        self.scan(status, note, shipment_id, **fields)
        self.work()

    def missed(self, attempt=1, shipment_id="S1", **fields):
        self.tell("ATTEMPTED", "Nobody home", shipment_id, attempt_number=attempt, **fields)

    def no_address(self, shipment_id="S1", **fields):
        self.tell("ADDRESS_ISSUE", "Address not found", shipment_id, **fields)

    def post(self, webhook):
        response = self.web.post(**webhook.request)
        assert response.is_success, response.text
        return response

    def reply(self, text, phone=PHONE, **fields):
        self.clock.advance(minutes=1)
        self.post(self.twilio.text_from(phone, text, **fields))
        self.work()

    def receipt(self, status, error_code=None, message=None):
        self.post(self.twilio.receipt(status, error_code, message))
        self.work()

    def wait(self, **span):
        self.clock.advance(**span)
        self.work()

    def wait_until(self, local_time):
        self.clock.set(local_time)
        self.work()

    def message(self, shipment_id="S1"):
        """The latest drafted."""
        return list(self.state(shipment_id).messages.values())[-1]

    def triggers(self, shipment_id="S1"):
        """Why a person is wanted now."""
        order = self.state(shipment_id).open_order
        return [call.trigger for call in order.referrals] if order else []

    def texts(self, name, shipment_id="S1"):
        return self.ledger.dossiers([shipment_id])[shipment_id].all_texts(name)
