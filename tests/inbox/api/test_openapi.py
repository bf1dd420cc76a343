import json
import subprocess
import sys
from pathlib import Path

from scripts.write_openapi import FILE
from tests.api import bearer, serving

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"


def test_the_committed_document_is_the_one_served(api):
    assert json.loads(FILE.read_text()) == api.get("/openapi.json").json(), "run scripts/write_openapi.py"


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_document(any_depot, db_url, tmp_path):
    any_depot.customer()
    taken = any_depot.scan("LOST")
    order_id = any_depot.state().order.order_id
    # Made-up ids would nearly always end at a 404, so real ones are mixed in.
    Path("schemathesis.toml").write_text(
        f"[dictionaries]\norders = {{ values = ['{order_id}'] }}\ndecisions = {{ values = ['{taken.decision_id}'] }}\n"
        "shipments = { values = ['S1'] }\n"
        "[parameters]\nshipment_id = { dictionary = 'shipments', probability = 0.7 }\n"
        "order_id = { dictionary = 'orders', probability = 0.7 }\n"
        "decision_id = { dictionary = 'decisions', probability = 0.3 }\n"
    )
    header = "Authorization: " + bearer(any_depot)["Authorization"]
    options = ["--checks", CHECKS, "--phases", "examples,fuzzing", "--max-examples", "25", "--seed", "1"]
    with serving(db_url, tmp_path / "log") as (url, _):
        command = [Path(sys.executable).with_name("schemathesis"), "run", FILE, "--url", url, "-H", header, *options]
        done = subprocess.run([*command, "--suppress-health-check", "all"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    operations = sum(map(len, json.loads(FILE.read_text())["paths"].values()))
    assert f"Tested: {operations}" in done.stdout
