"""Puts the chunks of a streamed reply together.

The library's own accumulator would join a role or an id that a server repeats, and fails on a call without an index.
"""

from typing import Any

_TEXTS = {"content", "reasoning", "reasoning_content", "refusal", "arguments", "text", "summary"}


def assembled(chunks: list[Any]) -> dict[str, Any]:
    """The body that the server would have sent without streaming."""
    choices = [choice for chunk in chunks for choice in chunk.get("choices") or ()]
    message = _joined("", [{}, *(choice.get("delta") for choice in choices)])
    choice = {"message": message, "finish_reason": _last("finish_reason", choices), "error": _last("error", choices)}
    return {"choices": [choice], "usage": _last("usage", chunks)}


def _last(key: str, parts: list[Any]) -> Any:
    return next((part[key] for part in reversed(parts) if part.get(key)), None)


def _joined(key: str, given: list[Any]) -> Any:
    """One field, from what each chunk gave for it."""
    pieces = [piece for piece in given if piece not in (None, "")]
    if not pieces:
        return given[0]
    if all(isinstance(piece, str) for piece in pieces):
        is_repeated = key not in _TEXTS and len(set(pieces)) == 1
        return pieces[0] if is_repeated else "".join(pieces)
    if all(isinstance(piece, dict) for piece in pieces):
        names = dict.fromkeys(name for piece in pieces for name in piece)
        return {name: _joined(name, [piece[name] for piece in pieces if name in piece]) for name in names}
    if key == "content":  # some chunks have parts in place of text
        parts = ([{"type": "text", "text": piece}] if isinstance(piece, str) else piece for piece in pieces)
        return [part for each in parts for part in each]
    if all(isinstance(piece, list) for piece in pieces):
        return [_joined("", group) for group in _grouped(key, [entry for piece in pieces for entry in piece])]
    return pieces[-1]


def _grouped(key: str, entries: list[Any]) -> list[list[Any]]:
    """The fragments of each item of a list."""
    groups: list[list[Any]] = []
    latest: dict[int | None, list[Any]] = {}
    for entry in entries:
        if not isinstance(entry, dict):
            groups.append([entry])
        elif (group := latest.get(entry.get("index"))) and _continues(key, group[0], entry):
            group.append(entry)
        else:
            groups.append([entry])
            latest[entry.get("index")] = groups[-1]
    return groups


def _continues(key: str, first: dict[str, Any], entry: dict[str, Any]) -> bool:
    """Some servers give every call the same index, or none."""
    if any(first.get(name) and entry.get(name) and first[name] != entry[name] for name in ("id", "type")):
        return False
    if entry.get("index") is not None:
        return True
    return key == "tool_calls" and bool(entry.get("id") or not (entry.get("function") or {}).get("name"))
