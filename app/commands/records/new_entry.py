"""`ktw entry new` and `ktw entry propose`: adding a record."""

import os
import shlex
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ...core.features.overview import completion
from ...core.features.records import draft_file
from ...core.features.records.adrs.folders import only_adr_folders
from ...core.features.records.drafts import draft_from, plan_found
from ...core.features.records.new_entry import (
    NEW_STATUSES,
    NEW_TYPES,
    blank,
    plan_new,
    plan_proposal,
)
from ...core.features.records.plan import RecordPlan
from ...core.features.records.record_draft import Draft
from ...core.index.workspace import Workspace
from ...core.model.entry import EVIDENCE
from ...core.system import desktop
from ...core.system.errors import KtwError, Refused
from ..arguments import FILES, option, positional, without_flag
from ..command import Tool, UsageError
from ..reply import Reply
from .writing import RecordCommand, RecordResult

_MAX_DRAFT_BYTES = 1_000_000


class _DraftCommand(RecordCommand):
    title: str | None = positional("the decision or constraint, in one line")
    topic: str | None = option(
        "the topic to file it under, existing or new; or a folder of ADRs",
        complete=completion.topics,
    )
    text: list[str] = option("a longer description", stdin=str)
    rejected: list[str] = option(
        "an alternative, and why it was rejected; may be repeated", metavar="TEXT", stdin=str
    )
    source: str | None = option("where the reason comes from, such as an issue", metavar="TEXT")
    code: list[str] = option(
        "a file or symbol that it is about; may be repeated", metavar="PATH|SYMBOL", complete=FILES
    )
    see: list[str] = option(
        "a related record; may be repeated", metavar="ID", complete=completion.entries
    )
    supersedes: list[str] = option(
        "a record that it replaces, once it is active; may be repeated",
        metavar="ID",
        complete=completion.entries,
    )
    revisit_when: str | None = option("what would make it worth another look", metavar="TEXT")
    type: str | None = option("default: decision", choices=NEW_TYPES)

    def filled(self, draft: Draft) -> Draft:
        """A repeated --rejected is another alternative, and any other repeat another paragraph."""
        if self.rejected:
            draft = draft._replace(rejected=self.rejected[0], also_rejected=(*self.rejected[1:],))
        draft = draft._replace(
            text="\n\n".join(self.text) or draft.text,
            code=(*(self.code or draft.code),),
            see=(*(self.see or draft.see),),
            supersedes=(*(self.supersedes or draft.supersedes),),
        )
        return overridden(draft, self, "title", "topic", "source", "revisit_when", "type")


class NewEntry(_DraftCommand):
    """Adds a record, from the arguments, from $EDITOR, or from a commit, comment or note."""

    reason: list[str] = option("why it is so; - reads standard input", stdin=str)
    status: str | None = option("default: active", choices=NEW_STATUSES)
    evidence: str | None = option(
        "how sure the reason is (default: confirmed; unknown if open; inferred with --from)",
        choices=EVIDENCE,
    )
    origin: str | None = option(
        "draft it from a commit, a comment or a note; the other arguments override the draft",
        flag="--from",
        metavar="ID",
        complete=completion.commits,
    )
    edit: bool = option("write it in $EDITOR, starting from the other arguments")
    draft: str | None = option(
        "start from a draft that --edit kept", metavar="FILE", complete=FILES
    )

    _edited: Draft | None = None

    def run(self) -> RecordResult:
        is_drafted = self.edit or self.origin is not None or self.draft is not None
        has_place = self.topic is not None or only_adr_folders(self.context.workspace)
        if not is_drafted and (self.title is None or not has_place):
            missing = "a title" if self.title is None else "--topic"
            raise UsageError(f"{missing} is required, unless --from ID drafts the entry")
        return self._run_edited() if self.edit else super().run()

    def plan(self, workspace: Workspace) -> RecordPlan:
        if self.origin is None:
            return plan_new(workspace, self._edited or self._start(blank(self.status)))
        found = draft_from(workspace, self.origin)
        return plan_found(workspace, found, self._edited or self._start(found.draft))

    def _start(self, draft: Draft) -> Draft:
        if self.draft is not None:
            text = self.context.read_file(self.draft, _MAX_DRAFT_BYTES)
            draft = draft_file.from_file(text, draft)
        draft = draft._replace(reason="\n\n".join(self.reason) or draft.reason)
        return overridden(self.filled(draft), self, "status", "evidence")

    def _run_edited(self) -> RecordResult:
        """The file outlives every outcome but a write, so that no typed text is lost."""
        found = None if self.origin is None else draft_from(self.context.workspace, self.origin)
        start = self._start(found.draft if found else blank(self.status))
        handle, path = tempfile.mkstemp(prefix="ktw-entry-", suffix=".md")
        with open(handle, "w", encoding="utf-8", errors="replace") as file:
            file.write(draft_file.as_file(start))
        result = None
        try:
            while not (result := self._edit_and_write(path, start)):
                pass
            return result
        finally:
            if (result and result.is_written) or not os.path.exists(path):
                Path(path).unlink(missing_ok=True)
            else:
                again = f"ktw entry new --edit --draft {shlex.quote(path)}"
                self.context.note(f"your text is kept; continue with `{again}`")

    def _edit_and_write(self, path: str, start: Draft) -> RecordResult | None:
        """None if the entry was refused, and the user wants to correct it."""
        if failure := desktop.run_in_terminal(desktop.editor_command(os.environ, path, 0)):
            raise Refused(f"{failure}, so nothing was written")
        if not (text := self.context.read_file(path, _MAX_DRAFT_BYTES)).strip():
            os.remove(path)
            raise Refused("the draft is empty, so nothing was written")
        self._edited = draft_file.from_file(text, start)
        self.context.workspace.refresh()
        try:
            self.plan(self.context.workspace)
        except KtwError as error:
            if self._may_ask and self.context.agrees(f"{error}. Edit it again?"):
                return None
            raise
        return super().run()


class ProposeEntry(_DraftCommand):
    """Adds a record that waits for a person. Until then it supersedes nothing."""

    TOOL = Tool(
        "Propose a decision or constraint to record. A person confirms it. code: paths or "
        "symbols; see, supersedes: ids.",
        (
            *("title", "topic", "reason", "rejected", "type", "code"),
            *("see", "supersedes", "revisit_when", "anyway"),
        ),
        required=("title", "reason"),
    )

    reason: str = option("why it is so; - reads standard input", stdin=str)
    anyway: bool = without_flag()

    def run(self) -> RecordResult:
        if self.title is None:
            raise UsageError("a title is required")
        if self.context.is_shell:
            return super().run()
        # An agent is shown no diff, so this is its moment to see what exists already.
        plan = self.plan(self.context.workspace)
        if plan.similar.notes and not self.anyway:
            self.preview([], plan.similar.notes)
            return RecordResult(plan, is_written=False)
        self.yes = True
        return super().run()

    def plan(self, workspace: Workspace) -> RecordPlan:
        return plan_proposal(workspace, self.filled(Draft(reason=self.reason)))

    def preview(self, lines: Iterable[str], notes: Sequence[str]) -> None:
        super().preview(lines if self.context.is_shell else [], notes)

    def reply(self, result: RecordResult) -> Reply:
        reply, plan = super().reply(result), result.plan
        if result.is_written:
            return reply._replace(lines=[f"proposed {plan.entry}; a person must confirm it"])
        if self.context.is_shell:
            return reply
        fix = "use that topic, or name those records in see or supersedes; else add anyway: true"
        return Reply([f"nothing was written; {fix}"])


def overridden(draft: Draft, command: RecordCommand, *names: str) -> Draft:
    given: dict[str, Any] = {name: getattr(command, name) for name in names}
    return draft._replace(**{name: value for name, value in given.items() if value is not None})
