"""`ktw stale`: the records that the code has left behind."""

from collections.abc import Iterable, Iterator

from ...core.features.search import hit_lines
from ...core.features.stale.check import StaleRecords, stale_records
from ...core.index.excerpt import Highlights
from ...core.index.query import REVISIT_QUERY
from ...core.model.entry import Hit
from ...core.system.text import counted
from .. import formats
from ..arguments import option
from ..command import Command
from ..reply import Line, Reply


class ListStale(Command[StaleRecords]):
    """Lists the active records that may no longer hold, or the revisit triggers."""

    DETAILS = """\
An active record is stale if a file or symbol that it names was removed or
renamed, its source commit was reverted, or its Verification is contradicted.
Exits 1 if there are any, and 2 if there are none but history is missing."""

    revisit: bool = option("list the records that say when to revisit them instead")

    def run(self) -> StaleRecords:
        workspace = self.context.workspace
        if self.revisit:
            return StaleRecords(workspace.find(REVISIT_QUERY).hits, [])
        return stale_records(workspace)

    def reply(self, found: StaleRecords) -> Reply:
        context, (hits, gaps) = self.context, found
        return Reply(
            self._lines(hits),
            lambda: formats.index_json(
                context, total=len(hits), hits=map(self._json, hits), gaps=gaps
            ),
            notes=[*gaps, *formats.index_warnings(context)],
            text_notes=self._notes(found),
            code=0 if self.revisit else 1 if hits else 2 * bool(gaps),
        )

    def _json(self, hit: Hit) -> dict[str, object]:
        fields = formats.hit_json(hit)
        return fields if self.revisit else fields | {"reasons": fields["stale"]}

    def _lines(self, hits: list[Hit]) -> Iterable[Line]:
        context = self.context
        if context.width:
            return formats.hit_blocks(context, ((hit, ()) for hit in hits), Highlights())
        return (
            hit_lines.line(hit, context.local_path(hit.path), every_reason=True) for hit in hits
        )

    def _notes(self, found: StaleRecords) -> Iterator[str]:
        hits, gaps = found
        if self.revisit:
            yield from ["no record has a Revisit when"] * (not hits)
            return
        if hits:
            yield (
                f"{counted(len(hits), 'stale record')}; `ktw entry confirm ID` says that one "
                "still holds, and `ktw entry status ID` retires it"
            )
        elif not gaps:
            is_whole = not any(one.hides_entries for one in self.context.workspace.problems)
            yield f"no stale records{'' if is_whole else ' in what could be read'}"
        for hit in hits:
            if any(one.renamed_to for one in hit.stale):
                yield f"`ktw entry fix {hit.short_id}` writes the new name into that record"
        if triggers := self.context.workspace.find(REVISIT_QUERY, limit=1).total:
            yield f"`ktw stale --revisit` lists {counted(triggers, 'record')} with a Revisit when"
