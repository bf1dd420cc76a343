import re


def test_a_customer_picks_a_locker_on_a_phone_with_no_scripts(loop, smtp, dispatch, address, browser):
    loop.customer(preferred_channel="EMAIL")
    loop.locker()
    loop.missed(attempt=2)
    with browser.new_context(viewport={"width": 320, "height": 568}, java_script_enabled=False) as phone:
        phone.set_default_timeout(60_000)
        page = phone.new_page()
        page.goto(address + re.search(r"/choose/\S+", smtp.bodies[0])[0])
        button = page.get_by_role("button", name="A nearby locker")
        box = button.bounding_box()
        assert box["height"] >= 44
        assert box["x"] + box["width"] <= 320
        button.click()
        page.get_by_text("We are arranging that").wait_for()
    loop.work()
    assert dispatch.actions == ["redeliver", "reroute"]
