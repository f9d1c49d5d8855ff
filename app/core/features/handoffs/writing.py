"""Writing a handoff or a review: one new file each, never a change to an old one."""

import os
import uuid
from typing import Any, NamedTuple

from ...model.labels import check_label, topic_name
from ...project import layout, team_files
from ...sources.handoffs.handoff import Review, ReviewVerdict, as_text
from ...sources.handoffs.stored import (
    StoredHandoff,
    StoredReview,
    digest_of,
    new_path,
    parse_review,
)
from ...system import git
from ...system.clock import now
from ...system.errors import BadInput, KtwError, Refused
from ...system.git.state import user_name
from ...system.masking import Masker, refuse_secret
from ...system.text import encodable, shorten
from .chains import HandoffSummary
from .check import ruled_out_among, source_of
from .contract_files import built_in_files, usable_contract
from .store import HandoffStore

_MAX_NOTE = 100_000
_MAX_DEAD_ENDS, _MAX_WARNING = 3, 300


class HandoffLabels(NamedTuple):
    """What is stored beside a handoff's own fields: its topic, and where it came from."""

    topic: str
    session: str | None = None
    task: str | None = None
    after: str | None = None
    """The predecessor, where it is not the topic's latest handoff."""
    extracted_by: str | None = None

    def check(self) -> None:
        refuse_secret("topic", topic_name(self.topic))
        for name, value in (("session", self.session), ("task", self.task)):
            if value is not None:
                check_label(name, value)


class WrittenHandoff(NamedTuple):
    """The id of a new handoff, and anything that its writer should know."""

    id: str
    warnings: list[str]


def write_handoff(
    store: HandoffStore, payload: dict[str, Any], labels: HandoffLabels
) -> WrittenHandoff:
    labels.check()
    project = store.workspace.project
    root, masker = project.root, Masker()
    payload = masker.value(payload)
    contract = usable_contract(root)
    if faults := contract.faults(payload):
        raise Refused("the handoff was not written", faults)
    topic = store.topic_meant(topic_name(labels.topic))
    store.workspace.refresh()  # The slow part of indexing happens before the lock.
    with team_files.locked(root):
        store.workspace.refresh()
        before = [store.named(labels.after)] if labels.after else store.chains.open_ends(topic)
        commit, branch, unrecorded = _git_position(root)
        stored = StoredHandoff(
            id=str(uuid.uuid4()),
            project=project.members[0].id or os.path.basename(root),
            topic=topic,
            session=labels.session and masker.text(labels.session, "the session"),
            task=labels.task and masker.text(labels.task, "the task"),
            predecessor=before[0].id if before else None,
            created_at=now(),
            commit=commit,
            branch=branch,
            extracted_by=labels.extracted_by,
            payload_digest=digest_of(payload),
            payload=payload,
        )
        path = new_path(layout.HANDOFF_STORE, stored.created_at, stored.id)
        team_files.write_all(root, built_in_files() | {path: stored.text()})
    warnings = [*contract.warnings(payload), *(one.message for one in contract.duplicates)]
    warnings += [*masker.notes(), *_if_a_dead_end(store, payload.get("next_step"))]
    return WrittenHandoff(stored.id, [*warnings, *filter(None, [unrecorded])])


def _if_a_dead_end(store: HandoffStore, next_step: object) -> list[str]:
    """Asked after the write, so that the handoff's own dead ends count."""
    try:
        store.workspace.refresh()
        matches = ruled_out_among(store, as_text(next_step or ""))
    except KtwError as error:
        return [f"its next step was not checked against the dead ends: {error}"]
    warnings = []
    for one in matches[:_MAX_DEAD_ENDS]:
        said = " ".join(" — ".join(filter(None, [one.approach, one.reason])).split())
        said = shorten(Masker().text(said), _MAX_WARNING)
        warnings.append(
            f"its next step is a dead end, already ruled out: {said} ({source_of(one)})"
        )
    return warnings


def _git_position(root: str) -> tuple[str | None, str | None, str]:
    """The commit, the branch, and a warning if git cannot say: the handoff matters more."""
    if git.toplevel(root) is None:
        return None, None, ""
    try:
        return git.head(root), git.ask(root, "symbolic-ref", "--short", "--quiet", "HEAD"), ""
    except git.GitError as error:
        return None, None, f"its commit and branch are not recorded: {error}"


def write_review(
    root: str, handoff: HandoffSummary, verdict: ReviewVerdict, note: str
) -> tuple[Review, list[str]]:
    """Also returns which secrets were masked in the note."""
    if len(note) > _MAX_NOTE:
        raise BadInput(f"the note is over {_MAX_NOTE:,} characters; shorten it")
    stored = StoredReview(
        handoff=handoff.id,
        digest=handoff.digest,
        verdict=verdict,
        note=(masker := Masker()).text(encodable(note), "the note").strip(),
        reviewer=user_name(root),
        created_at=now(),
    )
    path = new_path(layout.REVIEW_STORE, stored.created_at)
    team_files.write(root, path, stored.text())
    return parse_review(stored.text()), masker.notes()
