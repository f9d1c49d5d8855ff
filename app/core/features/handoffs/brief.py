"""A brief: the summary of a topic that a new agent starts from, cut to a budget of tokens."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...index.query import Filter, words_query
from ...model.entry import ACTIVE, HANDOFF, Hit
from ...model.labels import check_label
from ...sources.handoffs.handoff import NEEDS_CHANGES, RULED_OUT, Handoff, as_text, label_of
from ...system.errors import BadInput, NotFound
from ...system.masking import Masker
from ...system.text import counted, printable, shorten
from ...system.token_count import count_tokens
from ..search.hit_lines import stale_remark
from .chains import HandoffSummary
from .dead_ends import RuledOut
from .store import HandoffStore

DEFAULT_BUDGET, MIN_BUDGET = 2_000, 200

_MAX_ENTRIES = 8
_MAX_OTHER_ENDS = 3
# No text has as many characters to a token, so nothing longer needs to be counted.
_MAX_CHARACTERS_PER_TOKEN = 20
_SHORT_REASON, _SHORT_NOTE = 80, 200
_LIKE_OUR_HEADINGS = re.compile(r"(?<=\n)(?= {0,3}##? )")
_ACTIVE_RECORDS = (Filter("status", ACTIVE), Filter("type", HANDOFF, negated=True))


class UnreadableHandoffs(BadInput):
    """Nothing was found for the topic, but some handoff could not be read."""


class Brief(NamedTuple):
    """The text of a brief, with what it includes and what it leaves out."""

    text: str
    tokens: int
    handoff: str | None
    ruled_out: list[RuledOut]
    entries: list[Hit]
    omitted: list[str]
    notes: list[str]
    """What was masked."""


class _Content(NamedTuple):
    topic: str
    ends: Sequence[HandoffSummary]
    latest: Handoff | None
    dead_ends: Sequence[RuledOut]
    """Newest first."""
    entries: Sequence[Hit]
    review: str
    notes: Sequence[str]
    """What reviewers said of any of the topic's handoffs."""
    unread: str
    """Why some handoff, which may be the topic's, was not read."""


class _Sizes(NamedTuple):
    """How much of each part is given: characters to a field or reason, and counts."""

    field: int
    reason: int
    dead_ends: int
    notes: int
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
        hint = store.topic_hint(topic)
        raise NotFound(f"the topic {topic!r} has no handoff and no active record{hint}")
    review = ""
    if ends and ends[0].id in chains.reviews:
        review = chains.review_state(ends[0])
    dead_ends = store.dead_ends.of_topic(topic)[::-1]
    content = _Content(
        topic, ends, latest, dead_ends, entries, review, _notes(store, topic), unread
    )
    masker = Masker()
    content = _masked(content, masker)
    sizes = _sizes_that_fit(content, budget)
    text, omitted = _render(content, sizes)
    if (tokens := count_tokens(text)) > budget:
        raise BadInput(f"the shortest brief of this topic takes {tokens} tokens; raise --budget")
    return Brief(
        text,
        tokens,
        latest.id if latest else None,
        list(content.dead_ends[: sizes.dead_ends]),
        list(content.entries[: sizes.entries]),
        omitted,
        masker.notes("the brief"),
    )


def _masked(content: _Content, masker: Masker) -> _Content:
    """Before anything is cut. Entries, Markdown handoffs and old handoffs may hold secrets."""

    def fields(one: Any, place: str, *names: str) -> Any:
        return one._replace(**{name: masker.value(getattr(one, name), place) for name in names})

    latest = content.latest
    return content._replace(
        latest=latest and fields(latest, "handoff", "markdown" if latest.markdown else "payload"),
        dead_ends=[fields(one, "a dead end", "approach", "reason") for one in content.dead_ends],
        entries=[fields(one, one.short_id, "title", "gist") for one in content.entries],
        notes=[masker.text(one, "a review") for one in content.notes],
    )


def _notes(store: HandoffStore, topic: str) -> list[str]:
    """Requests for changes that still stand come first, since they may dispute a dead end."""
    chains = store.chains
    said = [
        (review.verdict == chains.review_state(handoff) == NEEDS_CHANGES, review, handoff)
        for handoff in chains.of_topic(topic)
        for review in chains.reviews.get(handoff.id, ())
        if review.note
    ]
    said.sort(key=lambda one: (one[0], one[1].created_at), reverse=True)
    return [
        " ".join(f"{handoff.short_id}, {review.verdict}: {review.note}".split())
        for _, review, handoff in said
    ]


def _relevant_entries(store: HandoffStore, topic: str, latest: Handoff | None) -> list[Hit]:
    """The topic's own records or, if it has none, any that match its handoff."""
    find = store.workspace.find
    own = (*_ACTIVE_RECORDS, Filter("topic", topic))
    listed = find("", where=own, limit=_MAX_ENTRIES).hits
    about = words_query(f"{latest.title} {as_text(list(latest.fields.values()))}") if latest else ""
    if not listed:
        return find(about, where=_ACTIVE_RECORDS, limit=_MAX_ENTRIES // 2).hits if about else []
    ranked = find(about, where=own, limit=_MAX_ENTRIES).hits if about else []
    unranked = [hit for hit in listed if hit.id not in {one.id for one in ranked}]
    return [*ranked, *unranked][:_MAX_ENTRIES]


def _sizes_that_fit(content: _Content, budget: int) -> _Sizes:
    """Grows each part as far as the budget allows, the most important part first."""
    longest = budget * _MAX_CHARACTERS_PER_TOKEN
    sizes = _Sizes(0, 0, 0, 0, 0)
    steps = (
        ("field", _SHORT_REASON),
        ("notes", min(len(content.notes), 1)),
        ("dead_ends", len(content.dead_ends)),
        ("reason", _SHORT_REASON),
        ("notes", len(content.notes)),
        ("field", 600),
        ("reason", longest),
        ("field", longest),
        ("entries", len(content.entries)),
    )

    def fits(tried: _Sizes) -> bool:
        text = _render(content, tried)[0]
        return len(text) <= longest and count_tokens(text) <= budget

    for name, most in steps:
        sizes = _largest(sizes, name, most, fits)
    return sizes


def _largest(sizes: _Sizes, name: str, most: int, fits: Callable[[_Sizes], bool]) -> _Sizes:
    options = range(getattr(sizes, name) + 1, most + 1)
    if fits(fullest := sizes._replace(**{name: most})):
        return fullest
    count = bisect_right(options, False, key=lambda n: not fits(sizes._replace(**{name: n})))
    return sizes._replace(**{name: options[count - 1]}) if count else sizes


def _render(content: _Content, sizes: _Sizes) -> tuple[str, list[str]]:
    topic, ends, latest, dead_ends, entries, review, notes, unread = content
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
            _LIKE_OUR_HEADINGS.sub("    ", f"{name}: {shorten(text, sizes.field)}")
            for name, text in fields.items()
            if sizes.field
        ]
        if any(len(text) > sizes.field for text in fields.values()):
            omitted.append(f"parts of the handoff (`ktw handoff show {ends[0].short_id}`)")
        if others := ends[1:]:
            named = ", ".join(one.short_id for one in others[:_MAX_OTHER_ENDS])
            lines.append(f"The topic has {counted(len(others), 'other latest handoff')}: {named}")
    elif not unread:
        lines.append("No handoff yet.")
    if dead_ends:
        lines += _dead_end_lines(dead_ends[: sizes.dead_ends], sizes.reason)
        if left := len(dead_ends) - sizes.dead_ends:
            omitted.append(
                f"{counted(left, 'older dead end')} (try each step with `ktw handoff check`)"
            )
        elif any(len(one.reason) > sizes.reason for one in dead_ends):
            omitted.append("parts of the reasons (`ktw handoff check APPROACH`)")
    if sizes.notes:
        lines += ["", "## Reviewers' notes, by handoff"]
        lines += [
            f"- {shorten(one, max(sizes.reason, _SHORT_NOTE))}" for one in notes[: sizes.notes]
        ]
    if left := len(notes) - sizes.notes:
        omitted.append(f"{counted(left, 'review note')} (`ktw handoff show ID`)")
    elif any(len(one) > max(sizes.reason, _SHORT_NOTE) for one in notes):
        omitted.append("parts of the review notes (`ktw handoff show ID`)")
    if sizes.entries:
        lines += ["", "## Active records (`ktw show ID`)"]
        lines += [
            f"- {hit.short_id} {hit.title}: {stale_remark(hit)}{hit.gist}"
            for hit in entries[: sizes.entries]
        ]
    if left := len(entries) - sizes.entries:
        omitted.append(counted(left, "record"))
    if omitted:
        lines += ["", f"Left out to fit the budget: {'; '.join(omitted)}."]
    return printable("\n".join(lines), multiline=True) + "\n", omitted


def _dead_end_lines(dead_ends: Sequence[RuledOut], longest_reason: int) -> list[str]:
    def line(one: RuledOut) -> str:
        reason = shorten(one.reason, longest_reason) if longest_reason > 10 else ""
        mark = " (disputed)" * bool(one.disputed)
        return "- " + " ".join(f"{one.approach}{mark}{' — ' * bool(reason)}{reason}".split())

    lines = []
    if firm := [line(one) for one in dead_ends if not one.disputed]:
        lines += ["", "## Ruled out: do not try these again", *firm]
    if disputed := [line(one) for one in dead_ends if one.disputed]:
        lines += ["", "## Disputed: ruled out by a handoff that a reviewer objected to", *disputed]
    return lines
