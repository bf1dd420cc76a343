def test_a_decision_reaches_dispatch_and_then_the_customer(any_depot, twilio, dispatch):
    any_depot.customer()
    any_depot.scan("ATTEMPTED", "Nobody home")
    any_depot.work()
    assert dispatch.actions == ["redeliver"]
    assert [message["to"] for message in twilio.messages] == ["+13125550142"]
    assert any_depot.state().message.status == "sent"


def test_a_vip_is_told_by_email(depot, twilio, smtp):
    depot.customer(tier="VIP")
    depot.scan("ATTEMPTED", "Nobody home")
    depot.work()
    assert [email["To"] for email in smtp.emails] == ["ada@example.com"]
    assert not twilio.messages
