"""Write docs/openapi.json from the API. A test fails when the two differ."""

import json
from pathlib import Path

from inbox.api.app import api_app

FILE = Path(__file__).parents[1] / "docs" / "openapi.json"

if __name__ == "__main__":
    # No request is made, so no desk is needed.
    FILE.write_text(json.dumps(api_app(None).openapi(), indent=2) + "\n")  # type: ignore[arg-type]
