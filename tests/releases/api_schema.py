"""What breaks a client that was generated from an earlier OpenAPI schema."""

import json

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer

LOWER_LIMITS = ("minimum", "minLength", "minItems")
UPPER_LIMITS = ("maximum", "maxLength", "maxItems")


def describe():
    return json.loads(OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True)))


def operations(document):
    """Each operation by its method and path, with what it refers to written out."""
    components = document.get("components", {}).get("schemas", {})

    def written_out(node):
        if isinstance(node, list):
            return [written_out(each) for each in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return written_out(components[node["$ref"].rpartition("/")[2]])
        node = {key: written_out(value) for key, value in node.items()}
        for part in node.pop("allOf", []):
            node = part | node
        return node

    paths = document["paths"].items()
    return {
        f"{method.upper()} {path}": written_out(one) for path, all in paths for method, one in all.items()
    }


def breaks(old, new):
    if new is None:
        yield "is gone"
        return
    if old.get("operationId") != new.get("operationId"):
        yield f"is no longer called {old['operationId']}"
    if any(way not in new.get("security", []) for way in old.get("security", [])):
        yield "needs other credentials"
    yield from _changes(_parameters(old), _parameters(new), "parameters", sent=True)
    old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
    if new_body.get("required") and not old_body.get("required"):
        yield "now requires a body"
    yield from _content(old_body, new_body, "body", sent=True)
    for status, response in old["responses"].items():
        if status not in new["responses"]:
            yield f"no longer answers {status}"
        else:
            yield from _content(response, new["responses"][status], status, sent=False)


def _parameters(operation):
    """As the schema of one object."""
    named = {f"{each['in']}.{each['name']}": each for each in operation.get("parameters", [])}
    return {
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each.get("required")],
    }


def _content(old, new, where, sent):
    for kind, content in old.get("content", {}).items():
        if kind not in new.get("content", {}):
            yield f"{where} is no longer {kind}"
        else:
            yield from _changes(content["schema"], new["content"][kind]["schema"], where, sent)


def _changes(old, new, where, sent):
    """What a client sends must still be accepted, and what it gets must be of a kind that it expects."""
    narrow, wide = (old, new) if sent else (new, old)
    for key in ("type", "format", "oneOf", "anyOf"):
        if key in wide and narrow.get(key) != wide[key]:
            yield f"{where} has another {key}"
    if "type" in wide and narrow.get("nullable") and not wide.get("nullable"):
        yield f"{where} {'may no longer' if sent else 'may now'} be null"
    for name in sorted(set(wide.get("required", [])) - set(narrow.get("required", []))):
        yield f"{where}.{name} {'is now required' if sent else 'may now be missing'}"
    if sent:
        yield from _refusals(old, new, where)
    for name, field in old.get("properties", {}).items():
        if name not in new.get("properties", {}):
            yield f"{where}.{name} is gone"
        else:
            yield from _changes(field, new["properties"][name], f"{where}.{name}", sent)
    for key in ("items", "additionalProperties"):
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from _changes(old[key], new[key], f"{where}[]", sent)


def _choices(schema):
    return set(schema.get("enum") or filter(None, schema.get("pattern", "").strip("^$").split("|")))


def _refusals(old, new, where):
    if _choices(new) and not set() < _choices(old) <= _choices(new):
        yield f"{where} has fewer choices"
    for key in (*LOWER_LIMITS, *UPPER_LIMITS):
        stricter = min if key in UPPER_LIMITS else max
        if key in new and (key not in old or stricter(old[key], new[key]) != old[key]):
            yield f"{where} has a stricter {key}"
    if "default" in old and old["default"] != new.get("default"):
        yield f"{where} has another default"
