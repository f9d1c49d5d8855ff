"""The words that every form of a review shares."""

from collections.abc import Callable

from ...system.text import counted, shorten
from ..why.link_text import describe_links
from ..why.reasons import Reason, Reasons
from .findings import ADDED, CHANGED, REMOVED, ChangedRecord, ChangeReview, Finding
from .history import TRAILER

LINKED = "Records linked to the changed code"
REPEATED = "Reverted commits that this change repeats"
RECORDS = "Records that this change adds, edits or deletes"
BEHIND = "Comments and commits behind removed lines"
CLEAN = "the change touches no recorded constraint or other reason"
MAX_BEHIND = 10
"""How many comments and commits are shown, unless all are asked for."""
MAX_TEXT = 20_000

_DONE = {
    ADDED: "this change adds it",
    CHANGED: "this change edits it; this is the earlier text",
    REMOVED: "this change deletes it",
}
_EVERY_PLACE = Reasons([], places=(("", 0), ("", 0)))


def links(finding: Finding, local_path: Callable[[str], str] = str) -> list[str]:
    return describe_links(Reason(finding.hit, finding.links), _EVERY_PLACE, local_path)


def state(finding: Finding) -> str:
    """How the change deals with the record, or empty."""
    return _DONE.get(finding.change) or f"acknowledged with {TRAILER}" * finding.is_acknowledged


def reason(finding: Finding) -> str:
    return shorten(finding.text, MAX_TEXT)


def record_change(one: ChangedRecord) -> str:
    return f"{one.change}, now {one.new_status}" if one.new_status else one.change


def others(review: ChangeReview) -> str:
    count = counted(len(review.others), "more record is", "more records are")
    return f"{count} superseded or only weakly linked, as by the name of a file that often changes"


def how_to_pass(findings: list[Finding]) -> str:
    ids = ", ".join(one.hit.short_id for one in findings)
    them = "it" if len(findings) == 1 else "them"
    return (
        f"the change touches {counted(len(findings), 'active record')}; update {them}, or end a "
        f"commit message with `{TRAILER}: {ids}` if the change is meant"
    )


def summary(review: ChangeReview) -> str:
    parts = [
        (len(review.linked), "linked record"),
        (len(review.repeats), "repeated revert"),
        (len(review.records), "changed record"),
    ]
    said = [counted(count, noun) for count, noun in parts if count]
    return ", ".join([counted(len(review.hunks), "hunk"), *(said or ["no linked record"])])
