"""Checks requests against Discord's OpenAPI description, which knows limits that the simulator does not."""

import json
import re
from functools import cache

from jsonschema import Draft202012Validator

_checked = set()


@cache
def _spec(path):
    return json.loads(path.read_text("utf-8"))


def _as_on_the_wire(value, key=None):
    """discord.py sends some ids as numbers and permissions as strings. Discord takes both ways."""
    if isinstance(value, dict):
        return {name: _as_on_the_wire(item, name) for name, item in value.items()}
    if isinstance(value, list):
        if key == "attachments":
            return [{**item, "id": str(item["id"])} for item in value]
        return [str(item) if key in ("users", "roles") else _as_on_the_wire(item) for item in value]
    if key == "recipient_id":
        return str(value)
    if key in ("permissions", "allow", "deny") and isinstance(value, str):
        return int(value)
    return value


def validate_requests(path, requests):
    spec = _spec(path)
    for request in requests:
        # Every test syncs the same commands, which take longer to check than all else.
        if request.json is None or (key := (request.path, json.dumps(request.json))) in _checked:
            continue
        _checked.add(key)
        routes = [
            route for route in spec["paths"] if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", route), request.path)
        ]
        route = min(routes, key=lambda route: route.count("{"))
        schema = spec["paths"][route][request.method.lower()]["requestBody"]["content"]["application/json"]
        Draft202012Validator({**schema["schema"], "components": spec["components"]}).validate(
            _as_on_the_wire(request.json)
        )
