import re
import subprocess
import sys

import httpx

from tests.api import eventually
from tests.depot import parceldesk
from tests.inbox.staff import PASSWORD, Page, Visitor


def test_the_demo_prints_a_link_that_opens_its_day_once(tmp_path):
    log = tmp_path / "log"
    command = [sys.executable, "-m", "parceldesk", "demo", "--serve", "--port", "0", "--db", "demo.db"]
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as demo:
        try:
            link = eventually(lambda: re.search(r"(http://127\.0\.0\.1:\d+/login\S+)\n", log.read_text()), 180)[1]
            first, second = (Page(httpx.get(link, follow_redirects=True, timeout=60, trust_env=False)) for _ in "12")
        finally:
            demo.terminate()
    assert first.listed
    assert "Rehearsal" in first.text
    assert (second.status, demo.returncode) == (401, 0)


def test_users_are_managed_from_the_command_line(depot):
    def user(*arguments, typed=""):
        return parceldesk("user", *arguments, "--db", depot.ledger.database, input=typed)

    short = user("add", "maya", typed="short\n")
    assert (short.returncode, short.stderr) == (2, "A password takes 12 to 256 characters.\n")
    user("add", "Maya", typed="the first password\n")
    user("password", "maya", typed=f"{PASSWORD}\n")
    user("role", "maya", "admin")
    assert user("list").stdout == "maya\tadmin\n"
    maya = Visitor(depot)
    assert "Rejected" in maya.log_in().text
    user("remove", "maya")
    assert "Nobody can log in yet" in maya.get("/").text
