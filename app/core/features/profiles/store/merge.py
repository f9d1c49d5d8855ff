"""Merging in the topics and the audit log of a store that the project used earlier."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple

from ....project.data_roots import DataRoot

_AUDIT = "at, topic, user, action, detail, refused"


class StoreContents(NamedTuple):
    """What an earlier store holds, with its topics under their current names."""

    setting: str
    """The name under which the current store keeps `progress`."""
    progress: str
    mode: str
    is_of_root: bool
    records: dict[str, str]
    audit: Sequence[tuple[Any, ...]]


def progress_of(db: sqlite3.Connection) -> str:
    """Differs after every change, since each is logged."""
    return str(db.execute("SELECT number, at FROM audit ORDER BY number DESC LIMIT 1").fetchone())


def contents_of(db: sqlite3.Connection, home: DataRoot, setting: str) -> StoreContents:
    records = {}
    for key, record in db.execute("SELECT key, record FROM topics"):
        fields = _fields(record)
        if name := home.topic(fields.get("name", key)):
            records[name.casefold()] = json.dumps(fields | {"name": name}) if fields else record
    audit = [
        (at, name, *rest)
        for at, topic, *rest in db.execute(f"SELECT {_AUDIT} FROM audit ORDER BY number")
        if (name := home.topic(topic)) is not None
    ]
    mode = db.execute("SELECT value FROM settings WHERE name = 'mode'").fetchone()
    own_mode = mode[0] if mode and not home.former_names else ""
    return StoreContents(setting, progress_of(db), own_mode, home.folder == ".", records, audit)


def merge_into(db: sqlite3.Connection, earlier: StoreContents) -> None:
    """Of a topic that both have, the later change wins. Merging twice changes nothing."""
    logged = db.execute(f"SELECT {_AUDIT} FROM audit").fetchall()
    ours, theirs = _last_changes(logged), _last_changes(earlier.audit)
    own = dict(db.execute("SELECT key, record FROM topics"))
    # A mode holds for every topic, so a sub-project's must not make the others live.
    takes_mode = bool(earlier.mode) and (earlier.is_of_root or own.keys() <= earlier.records.keys())
    if takes_mode and theirs.get("", "") > ours.get("", ""):
        db.execute("REPLACE INTO settings VALUES ('mode', ?)", [earlier.mode])
    for key, record in earlier.records.items():
        if key not in own:
            db.execute("INSERT INTO topics VALUES (?, ?)", [key, record])
        elif _fields(record) and _fields(own[key]):
            both = _fields(own[key]), _fields(record)
            older, newer = both if theirs.get(key, "") > ours.get(key, "") else both[::-1]
            db.execute(
                "REPLACE INTO topics VALUES (?, ?)", [key, json.dumps(_joined(older, newer))]
            )
    known = set(logged)
    db.executemany(
        "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        [
            (row[0], row[1].casefold(), *row[1:])
            for row in earlier.audit
            if row not in known and (row[3] != "mode" or takes_mode)
        ],
    )
    db.execute("REPLACE INTO settings VALUES (?, ?)", [earlier.setting, earlier.progress])


def _joined(older: dict[str, Any], newer: dict[str, Any]) -> dict[str, Any]:
    """A session that the newer record never knew of may still be running."""
    is_unknown = older.get("session") and not (newer.get("session") or newer.get("ending"))
    kept = ["session", "workplace", "checkout", "is_protected"] if is_unknown else []
    if older.get("written_at", 0) > newer.get("written_at", 0):
        kept += ["pin", "revision", "written_at", "earlier_pins"]
    return newer | {name: older[name] for name in kept if name in older}


def _last_changes(audit: Sequence[tuple[Any, ...]]) -> dict[str, str]:
    """By topic, and under the empty name for the mode."""
    changes = (row for row in sorted(audit) if not row[-1] and (row[1] or row[3] == "mode"))
    return {topic.casefold(): at for at, topic, *_ in changes}


def _fields(record: str) -> dict[str, Any]:
    """Empty for a damaged record, which is taken over as it is, and reported where it is read."""
    try:
        fields = json.loads(record)
    except (ValueError, TypeError):
        return {}
    return fields if isinstance(fields, dict) and isinstance(fields.get("name"), str) else {}
