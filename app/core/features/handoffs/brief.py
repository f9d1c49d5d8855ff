"""What a fresh agent needs to take over a topic, within a budget of tokens."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...index.query import Filter, words_query
from ...model.entry import ACTIVE, HANDOFF, Hit
from ...model.labels import check_label
from ...sources.handoffs.handoff import RULED_OUT, Handoff, as_text, label_of
from ...system.errors import BadInput, NotFound
from ...system.masking import Masker
from ...system.text import counted, printable, shorten
from ...system.token_count import count_tokens
from .chains import HandoffSummary
from .dead_ends import RuledOut
from .store import HandoffStore

DEFAULT_BUDGET, MIN_BUDGET = 2_000, 200

_MAX_ENTRIES = 8
_MAX_OTHER_ENDS = 3
# No text has as many characters to a token, so nothing longer needs to be counted.
_MAX_CHARACTERS_PER_TOKEN = 20
_SHORT_REASON = 80
_LIKE_OUR_HEADINGS = re.compile(r"(?<=\n)(?= {0,3}##? )")
_IN_FORCE = (Filter("status", ACTIVE), Filter("type", HANDOFF, negated=True))


class UnreadableHandoffs(BadInput):
    """The topic has nothing in what was read, and some handoff was not."""


class Brief(NamedTuple):
    text: str
    tokens: int
    handoff: str | None
    ruled_out: list[RuledOut]
    entries: list[Hit]
    omitted: list[str]
    notes: list[str]
    """What was masked."""


class _Material(NamedTuple):
    topic: str
    ends: Sequence[HandoffSummary]
    latest: Handoff | None
    dead_ends: Sequence[RuledOut]
    """Newest first."""
    entries: Sequence[Hit]
    review: str
    unread: str
    """Why some handoff, which may be the topic's, was not read."""


class _Shares(NamedTuple):
    """How much of each part is given: characters to a field or reason, and counts."""

    field: int
    reason: int
    dead_ends: int
    entries: int


def make_brief(store: HandoffStore, topic: str, budget: int) -> Brief:
    if budget < MIN_BUDGET:
        raise BadInput(f"a brief needs a budget of at least {MIN_BUDGET} tokens")
    check_label("topic", topic)
    chains = store.chains
    ends = chains.open_ends(topic)
    latest = store.load(ends[0]) if ends else None
    entries = _relevant_entries(store, topic, latest)
    unread = store.why_unread()
    if not (latest or entries):
        if unread:
            raise UnreadableHandoffs(f"no brief, since not every handoff was read. {unread}")
        raise NotFound(f"the topic {topic!r} has no handoff and no entry in force")
    review = ""
    if ends and (reviews := chains.reviews.get(ends[0].id)):
        review = ": ".join(filter(None, [chains.review_state(ends[0]), reviews[-1].note]))
    dead_ends = store.dead_ends.of_topic(topic)[::-1]
    material = _Material(topic, ends, latest, dead_ends, entries, review, unread)
    masker = Masker()
    material = _masked(material, masker)
    shares = _fitted(material, budget)
    text, omitted = _written(material, shares)
    if (tokens := count_tokens(text)) > budget:
        raise BadInput(f"the shortest brief of this topic takes {tokens} tokens; raise --budget")
    return Brief(
        text,
        tokens,
        latest.id if latest else None,
        list(material.dead_ends[: shares.dead_ends]),
        list(material.entries[: shares.entries]),
        omitted,
        masker.notes("the brief"),
    )


def _masked(material: _Material, masker: Masker) -> _Material:
    """Before anything is cut. Entries, Markdown handoffs and old handoffs may hold secrets."""

    def fields(one: Any, place: str, *names: str) -> Any:
        return one._replace(**{name: masker.value(getattr(one, name), place) for name in names})

    latest = material.latest
    return material._replace(
        latest=latest and fields(latest, "handoff", "markdown" if latest.markdown else "payload"),
        dead_ends=[fields(one, "a dead end", "approach", "reason") for one in material.dead_ends],
        entries=[fields(one, one.short_id, "title", "gist") for one in material.entries],
        review=masker.text(material.review, "the review"),
    )


def _relevant_entries(store: HandoffStore, topic: str, latest: Handoff | None) -> list[Hit]:
    """The topic's own or, if it is only a slug, whichever match its handoff."""
    find = store.workspace.find
    own = (*_IN_FORCE, Filter("topic", topic))
    listed = find("", where=own, limit=_MAX_ENTRIES).hits
    about = words_query(f"{latest.title} {as_text(list(latest.fields.values()))}") if latest else ""
    if not listed:
        return find(about, where=_IN_FORCE, limit=_MAX_ENTRIES // 2).hits if about else []
    ranked = find(about, where=own, limit=_MAX_ENTRIES).hits if about else []
    unranked = [hit for hit in listed if hit.id not in {one.id for one in ranked}]
    return [*ranked, *unranked][:_MAX_ENTRIES]


def _fitted(material: _Material, budget: int) -> _Shares:
    """Each step gives as much as fits, so an earlier step never loses to a later one."""
    longest = budget * _MAX_CHARACTERS_PER_TOKEN
    shares = _Shares(0, 0, 0, 0)
    steps = (
        ("field", _SHORT_REASON),
        ("dead_ends", len(material.dead_ends)),
        ("reason", _SHORT_REASON),
        ("field", 600),
        ("reason", longest),
        ("field", longest),
        ("entries", len(material.entries)),
    )

    def fits(tried: _Shares) -> bool:
        text = _written(material, tried)[0]
        return len(text) <= longest and count_tokens(text) <= budget

    for name, most in steps:
        shares = _raised(shares, name, most, fits)
    return shares


def _raised(shares: _Shares, name: str, most: int, fits: Callable[[_Shares], bool]) -> _Shares:
    options = range(getattr(shares, name) + 1, most + 1)
    if fits(fullest := shares._replace(**{name: most})):
        return fullest
    count = bisect_right(options, False, key=lambda n: not fits(shares._replace(**{name: n})))
    return shares._replace(**{name: options[count - 1]}) if count else shares


def _written(material: _Material, shares: _Shares) -> tuple[str, list[str]]:
    topic, ends, latest, dead_ends, entries, review, unread = material
    lines, omitted = [f"# Brief: {topic}", ""], []
    if unread:
        lines += ["Incomplete: not every handoff could be read (`ktw handoff list` says why).", ""]
    if latest:
        fields = {
            label_of(key): as_text(value)
            for key, value in (
                {"text": latest.markdown} if latest.markdown else latest.payload
            ).items()
            if key != RULED_OUT
        } | ({"Review": review} if review else {})
        lines.append(
            f"## Latest handoff ({ends[0].short_id}, {latest.created_at[:10] or 'undated'})"
        )
        lines += [
            _LIKE_OUR_HEADINGS.sub("    ", f"{name}: {shorten(text, shares.field)}")
            for name, text in fields.items()
            if shares.field
        ]
        if any(len(text) > shares.field for text in fields.values()):
            omitted.append(f"parts of the handoff (`ktw handoff show {ends[0].short_id}`)")
        if others := ends[1:]:
            named = ", ".join(one.short_id for one in others[:_MAX_OTHER_ENDS])
            lines.append(f"The chain forks, and has {counted(len(others), 'other end')}: {named}")
    elif not unread:
        lines.append("No handoff yet.")
    if dead_ends:
        lines += ["", "## Ruled out: do not try these again"]
        for one in dead_ends[: shares.dead_ends]:
            reason = shorten(one.reason, shares.reason) if shares.reason > 10 else ""
            lines.append("- " + " ".join(f"{one.approach}{' — ' * bool(reason)}{reason}".split()))
        if left := len(dead_ends) - shares.dead_ends:
            omitted.append(
                f"{counted(left, 'older dead end')} (try each step with `ktw handoff check`)"
            )
        elif any(len(one.reason) > shares.reason for one in dead_ends):
            omitted.append("parts of the reasons (`ktw handoff check APPROACH`)")
    if shares.entries:
        lines += ["", "## Entries in force (`ktw show ID`)"]
        lines += [f"- {hit.short_id} {hit.title}: {hit.gist}" for hit in entries[: shares.entries]]
    if left := len(entries) - shares.entries:
        omitted.append(counted(left, "entry", "entries"))
    if omitted:
        lines += ["", f"Left out for the budget: {'; '.join(omitted)}."]
    return printable("\n".join(lines), multiline=True) + "\n", omitted
