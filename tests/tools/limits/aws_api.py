"""The limits in botocore's models. An argument gets those of the member of its name, in the call that creates it."""

import re
from typing import Any

import botocore.session

from .tables import Limit, Member, Table, squashed, written

VERBS = ("Create", "Put", "Register", "Associate", "Attach", "Add", "Request")
# The provider rewrites these before it sends them, or reads them from a file.
REWRITTEN = re.compile(r"policy$|document|json|user_data|definition|body|content|template|_file|pattern$|schema")
# Patterns of free text are often stricter in the model than in the service.
IDENTIFYING = re.compile(r"(^|_)(name|id|arn|identifier|path|role|user|group)s?$")
JAVA_CLASSES = {"Alnum": "0-9A-Za-z", "Alpha": "A-Za-z", "Digit": "0-9", "XDigit": "0-9A-Fa-f", "ASCII": r"\x00-\x7f"}
LONGEST_LIST = 120


def go_pattern(java: str) -> str | None:
    """The services match the whole text. Gives None for what Go's syntax cannot say, and for what says nothing."""
    # Leaving out a negative look-ahead at the start only lets more texts pass.
    pattern = re.sub(r"^\^?(\(\?![^()]*\))+", "", java)
    if re.search(r"\(\?<?[=!]|&&|\\[1-9]|\[[^\]]*[^\\]\[|\\u[dD][89a-fA-F]", pattern):
        return None
    if pattern.replace("\\", "").strip("^$") in (".*", ".+", ".*S.*", "[sS]*", "[Ss]*", "[sS]+", "[Ss]+"):
        return None
    for name, characters in JAVA_CLASSES.items():
        pattern = re.sub(rf"(\[[^\]]*)\\p\{{{name}\}}", lambda found, inner=characters: found[1] + inner, pattern)
        pattern = pattern.replace(rf"\p{{{name}}}", f"[{characters}]")
    pattern = re.sub(r"\\u([0-9a-fA-F]{4})", r"\\x{\1}", pattern)
    body = re.sub(r"^\^|(?<!\\)\$$", "", pattern)
    return f"^(?:{body})$" if "|" in body else f"^{body}$"


def limit_of(member: Member, shape: Any) -> Limit:
    name = member.path[-1]
    facts = shape.metadata
    if member.holds == "number" and shape.type_name in ("integer", "long", "double", "float"):
        bounds = {end: facts.get(end) for end in ("min", "max")}
        return {"range": bounds} if bounds["max"] is not None else {}
    if member.holds != "string" or shape.type_name != "string" or REWRITTEN.search(name):
        return {}
    if "enum" in facts:
        return {"values": facts["enum"]} if len(facts["enum"]) <= LONGEST_LIST else {}
    return limit_of_text(shape, with_pattern=bool(IDENTIFYING.search(name)))


def limit_of_map(shape: Any) -> Limit:
    """Tags are a map in some services, and a list of keys and values in others."""
    if shape.type_name == "map":
        key, value = shape.key, shape.value
    else:
        members = {name.lower(): member for name, member in getattr(shape, "members", {}).items()}
        key, value = members.get("key"), members.get("value")
    if key is None or value is None or value.type_name != "string":
        return {}
    # Only the characters that AWS states for all tags are trusted, as narrower patterns look like slips.
    keys, values = (limit_of_text(text, r"\p{L}" in text.metadata.get("pattern", "")) for text in (key, value))
    return values | ({"keys": keys} if keys else {})


def limit_of_text(shape: Any, with_pattern: bool) -> Limit:
    facts = shape.metadata
    limit: Limit = {}
    if facts.get("min", 0) > 1:
        limit["min_length"] = facts["min"]
    if "max" in facts:
        limit["max_length"] = facts["max"]
    if with_pattern and (pattern := go_pattern(facts.get("pattern", ".*"))):
        limit["patterns"] = [pattern]
    return limit


def add_members(table: Table, body: Member, shape: Any, noun: str) -> None:
    """`noun` starts the names of members where the provider leaves it out, as `Role` does in `RoleName`."""
    inner = {squashed(name): member for name, member in shape.members.items()}
    for name, member in body.members.items():
        found = inner.get(squashed(name)) or inner.get(noun + squashed(name))
        if name in ("role", "user", "group"):
            found = found or inner.get(f"{name}name")
        if found is None or not member.is_settable or name == "region":
            continue
        found = found.member if found.type_name == "list" else found
        if member.holds == "map":
            if limit := limit_of_map(found):
                table.at(member.path).update(limit)
        elif found.type_name == "structure":
            add_members(table, member, found, squashed(name))
        elif limit := limit_of(member, found):
            table.at(member.path).update(limit)


def creating_call(type_name: str, session: Any, hints: Any) -> tuple[Any, str] | None:
    """The input of the call, and the noun in its name."""
    if named := hints["calls"].get(type_name):
        service, call, noun = named
        return session.get_service_model(service).operation_model(call).input_shape, squashed(noun)
    words = type_name.split("_")[1:]
    for cut in range(len(words) - 1, -1, -1):
        prefix = "_".join(words[:cut])
        by_name = [service for service in session.services if service.replace("-", "") == prefix.replace("_", "")]
        for service in hints["services"].get(prefix, by_name):
            model = session.get_service_model(service)
            calls = {squashed(name): name for name in model.operation_names}
            for noun in (squashed("".join(words[cut:])), squashed("".join(words))):
                if call := next((calls[verb.lower() + noun] for verb in VERBS if verb.lower() + noun in calls), None):
                    return model.operation_model(call).input_shape, noun
    return None


def derive(table: Table) -> str:
    session = botocore.session.get_session()
    session.services = session.get_available_services()
    hints = written("aws")
    for type_name, body in table.types.items():
        if not type_name.startswith("data.") and (call := creating_call(type_name, session, hints)) and call[0]:
            add_members(table, body, *call)
    return f"botocore {botocore.__version__}"
