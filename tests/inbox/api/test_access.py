import re
from pathlib import Path

import httpx
import pytest

from inbox.api.app import api_app
from tests.api import SCOPES, bearer, eventually, serving
from tests.depot import parceldesk


def operations(depot):
    for path, methods in api_app(depot.runtime.intake).openapi()["paths"].items():
        for method, operation in methods.items():
            yield method, re.sub(r"{\w+}", "x", path), operation["security"][0]["token"]


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer pd_wrong", "Basic YTpi", b"Bearer \xe9"])
def test_nothing_answers_without_a_token_whatever_the_body(api, depot, header):
    for method, path, _ in [*operations(depot), ("get", "/openapi.json", [])]:
        answer = api.request(method, path, content=b"{not json", headers={"Authorization": header})
        assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer"), path


@pytest.mark.parametrize("scope", SCOPES)
def test_a_token_can_do_only_what_its_scopes_say(api, depot, scope):
    headers = bearer(depot, "narrow", [scope])
    for method, path, _ in operations(depot):
        needed = (
            "read"
            if method == "get"
            else "decide"
            if re.search("work-orders|instructions|incidents", path)
            else "ingest"
        )
        answer = api.request(method, path, content=b"{not json", headers=headers)
        assert (answer.status_code == 403) == (scope != needed), path
    assert api.get("/openapi.json", headers=headers).status_code == 200


def test_a_token_from_the_command_works_on_the_real_server_until_it_is_revoked(depot, tmp_path):
    created = parceldesk("token", "create", "depot app", "--scope", "ingest", "--scope", "read", "decide")
    (secret,) = created.stdout.splitlines()
    headers = {"Authorization": f"Bearer {secret}"}
    with (
        serving("parceldesk.db", tmp_path / "log") as (url, _),
        httpx.Client(base_url=url, headers=headers, timeout=60) as api,
    ):
        (taken,) = api.post("/scans", json=depot.row("LOST")).json()["results"]
        (order,) = eventually(lambda: api.get("/work-orders").json()["items"])
        assert api.get(f"/decisions/{taken['decision_id']}").json()["resolution"] == "REPLACE"
        ruling = {"revision": order["revision"], "verdict": "approved"}
        assert api.post(f"/work-orders/{order['order_id']}/decision", json=ruling).json()["closed_by"] == "depot app"

        assert re.fullmatch(r"depot app  \S+  decide ingest read\n", parceldesk("token", "list").stdout)
        assert not any(secret.encode() in file.read_bytes() for file in Path().iterdir())
        assert parceldesk("token", "revoke", "depot app").returncode == 0
        assert api.get("/work-orders").status_code == 401


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["create", "depot-app", "--scope", "read"], "already a token"),
        (["create", "a\nb", "--scope", "read"], "1 to 64"),
        (["create", "new", "--scope", "read", "admin"], "not a scope"),
        (["revoke", "nobody"], "no token named"),
    ],
)
def test_a_mistake_with_tokens_is_one_sentence_and_prints_no_token(api, depot, arguments, cause):
    done = parceldesk("token", *arguments, "--db", depot.ledger.database)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert api.get("/work-orders").status_code == 200
