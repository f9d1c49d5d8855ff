"""Reading a file with the reader that `sources` chose. Each parser is imported when first used."""

from functools import partial

from ..model.entry import Parsed
from ..repo import conflicts
from .conflicted import parse_conflicted
from .layout import ADR, HANDOFF, MAYBE_ADR, MAYBE_TOPIC, TOPIC, WORK_LOG


def parse(reader: str, text: str, path: str) -> Parsed | None:
    """None if the file is declined."""
    parse_side = partial(_parse, reader, path=path)
    if path.endswith(".json") or not (conflict := conflicts.find(text)):
        return parse_side(text)
    is_one_entry = reader in (ADR, MAYBE_ADR, HANDOFF)
    return parse_conflicted(text, conflict, parse_side, is_one_entry=is_one_entry)


def _parse(reader: str, text: str, path: str) -> Parsed | None:
    if reader in (TOPIC, MAYBE_TOPIC):
        from .ktw.reading import parse_topic

        parsed = parse_topic(text, path)
        has_fields = any(record.status or record.uuid for record in parsed.records)
        return parsed if reader == TOPIC or has_fields else None
    if reader in (ADR, MAYBE_ADR):
        from .adr.reading import parse_adr

        return parse_adr(text, path, must_look_like_one=reader == MAYBE_ADR)
    if reader in WORK_LOG:
        from ..handoffs.indexing import index_handoff, index_review

        return index_handoff(text, path) if reader == HANDOFF else index_review(text)
    from .docs.reading import parse_notes

    return parse_notes(text, path)
