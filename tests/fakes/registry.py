"""The two calls of a Schema Registry that a consumer makes."""

import json
from urllib.parse import urlsplit

from tests.fakes.loopback import Loopback


class FakeRegistry(Loopback):
    def __init__(self, by_id, by_subject):
        self.is_down = False
        self._answers = {f"/schemas/ids/{number}": schema for number, schema in by_id.items()}
        for subject, schema in by_subject.items():
            self._answers[f"/subjects/{subject}/versions/1"] = {
                "subject": subject,
                "id": 100,
                "version": 1,
                "schema": schema,
            }

    def answer(self, request, _):
        if self.is_down:
            return 503, b"{}"
        found = self._answers.get(urlsplit(request.path).path)
        if found is None:
            return 404, json.dumps({"error_code": 40403, "message": "Schema not found"}).encode()
        return 200, json.dumps(found).encode()
