"""Write docs/schemas from the published records. A test fails when the two differ."""

import json
from pathlib import Path

from streams.kafka.records import json_schemas

FOLDER = Path(__file__).parents[1] / "docs" / "schemas"

if __name__ == "__main__":
    for name, schema in json_schemas().items():
        (FOLDER / f"{name}.json").write_text(json.dumps(schema, indent=2) + "\n")
