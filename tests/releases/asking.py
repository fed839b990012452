"""One request to the site in this process, and the shape of its answer."""

from django.db import transaction
from django.test import Client

_JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "text", list: "list", dict: "object"}


def ask(user, method, path, body):
    """The status, the kind of content and the type of each field in it. What it changes is taken back."""
    client = Client(raise_request_exception=False)
    as_json = {"content_type": "application/json"} if path.startswith("/api/") and method != "GET" else {}
    with transaction.atomic():
        client.force_login(user)
        response = getattr(client, method.lower())(path, body or None, **as_json)
        response.getvalue()
        transaction.set_rollback(True)
    kind = response.get("Content-Type", "").partition(";")[0]
    has_fields = kind == "application/json" and response.status_code < 300 and not response.streaming
    fields = dict(sorted(_fields(response.json()))) if has_fields else {}
    return {"status": response.status_code, "kind": kind, "fields": fields}


def _fields(value, path=""):
    if value is not None:
        yield path, _JSON_TYPES[type(value)]
    # A page's script posts `undo` back as it came, and never looks into it.
    if isinstance(value, dict) and path != ".undo":
        for name, inner in value.items():
            yield from _fields(inner, f"{path}.{name}")
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(inner, f"{path}[]")


def breaks(old, new):
    if (new["status"], new["kind"]) != (old["status"], old["kind"]):
        yield f"answers {new['status']} {new['kind']}, not {old['status']} {old['kind']}"
        return
    for path, kind in old["fields"].items():
        if new["fields"].get(path) != kind:
            yield f"{path} is {new['fields'].get(path, 'missing')}, not {kind}"
