"""`ktw show`: entries in full."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...core.features.overview import completion
from ...core.features.search import budget, hit_lines
from ...core.model.entry import Detail
from ...core.system.errors import BadInput, KtwError
from .. import formats
from ..arguments import option, without_flag, words
from ..command import Command, Tool, UsageError
from ..reply import Block, Reply

if TYPE_CHECKING:
    from ...core.features.timeline.history import History
    from ...core.system.git.history import CommitInfo

_MAX_IDS = 10_000
_MAX_FAILURES = 10


class ShownEntries(NamedTuple):
    """The entries that were found, and why each other id was not."""

    found: "list[tuple[Detail, History | None]]"
    failures: list[KtwError]


def _ids_in(text: str) -> list[str]:
    firsts = map(hit_lines.id_in, text.splitlines())
    return [one for first in firsts for one in ([first] if {*"/#"} & {*first} else first.split())]


class Show(Command[ShownEntries]):
    """Looks entries up by id."""

    USAGE = "ktw show ID ... [options]"
    DETAILS = (
        "ID is an id that `ktw find` printed, a commit's hash, path#anchor or path:line.\n"
        "- reads ids from standard input, so `ktw find ... | ktw show -` works."
    )
    TOOL = Tool("Entries by id.", ["ids", "offset"], required=["ids"])

    ids: list[str] = words(required=True, stdin=_ids_in, metavar="id", complete=completion.entries)
    where: bool = option("print only path:first-last")
    history: bool = option("also say who added and changed it")
    offset: int = without_flag()

    def run(self) -> ShownEntries:
        if len(self.ids) > _MAX_IDS:
            raise UsageError(f"that is over {_MAX_IDS:,} ids; ask for fewer")
        workspace, shown = self.context.workspace, ShownEntries([], [])
        workspace.index  # noqa: B018  A broken project is one error, not one for each id.
        for name in self.ids:
            try:
                detail = workspace.entry(name)
            except KtwError as error:
                shown.failures.append(error)
            else:
                shown.found.append((detail, self._history(detail) if self.history else None))
        return shown

    def _history(self, detail: Detail) -> "History":
        from ...core.features.timeline.history import history_of

        return history_of(self.context.workspace, detail)

    def reply(self, shown: ShownEntries) -> Reply:
        found, failures = shown
        if not self.context.is_shell:
            return self._within_budget(shown)
        return Reply(
            self._lines(shown),
            lambda: formats.index_json(self.context, entries=[_json(*pair) for pair in found]),
            notes=[*formats.index_warnings(self.context), *map(str, failures)],
            code=max((2 if isinstance(one, BadInput) else 1 for one in failures), default=0),
        )

    def _within_budget(self, shown: ShownEntries) -> Reply:
        found, failures = shown
        if failures and not found:
            raise failures[0]
        local_path = self.context.local_path
        entries = [(d.hit.short_id, hit_lines.whole(d, local_path(d.hit.path))) for d, _ in found]
        text, next_offset, cut = budget.portion(entries, self.offset)
        notes = [*formats.index_warnings(self.context), *map(str, failures[:_MAX_FAILURES])]
        if (more := len(failures) - _MAX_FAILURES) > 0:
            notes.append(f"and {more:,} more of the ids were not found")
        if cut:
            notes.append(
                f"left out {cut}, to stay within {budget.BUDGET:,} characters; "
                f"for the rest, call show with the same ids and offset={next_offset}"
            )
        return Reply([Block(text.removesuffix("\n") if cut else text)], notes=notes)

    def _lines(self, shown: ShownEntries) -> Iterator[str]:
        for at, (detail, history) in enumerate(shown.found):
            path = self.context.local_path(detail.hit.path)
            if self.where:
                yield hit_lines.place(detail.hit, path)
                continue
            yield from [""] * bool(at)
            yield Block(hit_lines.whole(detail, path))
            if history:
                yield from ["", *(f"{label}: {text}" for label, text in history.described())]


def _json(detail: Detail, history: "History | None") -> dict[str, object]:
    entry = formats.hit_json(detail.hit) | {"text": detail.text}
    if detail.hit.commit:
        entry["files"] = detail.files
    if history:
        entry["history"] = {
            "added": history.added and _commit_json(history.added),
            "last_changed": history.last_changed and _commit_json(history.last_changed),
            "status_changes": [
                _commit_json(change) | {"from": before, "to": after}
                for change, before, after in history.status_changes
            ],
            "uncommitted": history.uncommitted,
            "caveat": history.caveat or None,
        }
    return entry


def _commit_json(commit: "CommitInfo") -> dict[str, object]:
    return {key: getattr(commit, key) for key in ("commit", "author", "date", "subject")}
