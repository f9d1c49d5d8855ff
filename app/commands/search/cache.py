"""`ktw cache`: updating and describing the search cache."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.features.why.lookup.cache import discard
from ...core.index.embedding import count_vectors, embed_all
from ...core.index.index import IndexStatus
from ...core.index.left_out import grouped, left_out, unread_records
from ...core.index.updating.freshness import TRUST_WITHOUT_GIT_SECONDS
from ...core.index.vectors import model
from ...core.model.entry import KINDS
from ...core.project.layout import TEAM_CONFIG
from ...core.sources.exclusions import FIXTURE, VENDORED
from ...core.sources.generated import GENERATED, MINIFIED
from ...core.sources.source import LeftOut
from ...core.system.text import counted
from .. import formats
from ..arguments import FOLDERS, one_of, option
from ..command import Command, UsageError
from ..reply import Reply

_CONVENTIONS = (VENDORED, GENERATED, MINIFIED, FIXTURE)


class CacheReport(NamedTuple):
    """What the cache holds, and what it leaves out."""

    status: IndexStatus
    vectors: int | None
    unread: list[LeftOut]


class ShowCache(Command[CacheReport]):
    """Brings the search cache up to date, and describes it."""

    action: str | None = one_of(
        {
            "status": "describe it (the default)",
            "rebuild": "delete it, and read every file again",
            "embed": "turn on semantic search: download its model and compute every vector",
        }
    )
    model: str = option("with --embed: copy the model from DIR", metavar="DIR", complete=FOLDERS)

    def run(self) -> CacheReport:
        if self.model and self.action != "embed":
            raise UsageError("--model needs --embed")
        workspace = self.context.workspace
        if self.action == "rebuild":
            discard(workspace.cache_folder)
        status = workspace.refresh(rebuild=self.action == "rebuild")
        if self.model:
            model.install_from(self.context.given_path(self.model))
        if self.action == "embed":
            with self.context.progress() as tell:
                embed_all(workspace, tell)
        unread = [*left_out(workspace), *unread_records(workspace)]
        return CacheReport(status, count_vectors(workspace), unread)

    def reply(self, report: CacheReport) -> Reply:
        (status, vectors, unread), workspace = report, self.context.workspace
        project = workspace.project
        return Reply(
            (f"{label:<10}{value}" for label, value in self._rows(report)),
            lambda: formats.index_json(
                self.context,
                path=None if workspace.memory_reason else status.cache_path,
                bytes=status.cache_bytes,
                key=status.key,
                keyed_on="git" if status.synced.uses_git else "mtime",
                members=[member.name for member in (*project.members, *project.clones)],
                clones=[{"name": one.name, "path": one.folder} for one in project.clones],
                absent_members=[one._asdict() for one in project.absent],
                entries=status.entries,
                files=status.files,
                files_read=status.synced.files_read,
                files_parsed=status.synced.files_parsed,
                kinds={kind: status.kinds.get(kind, 0) for kind in KINDS},
                left_out=[one.path for one in unread],
                left_out_why=grouped(unread),
                vectors=vectors,
                rank=workspace.default_rank,
            ),
            notes=formats.index_warnings(self.context, limit=None),
        )

    def _rows(self, report: CacheReport) -> Iterator[tuple[str, str]]:
        (status, vectors, unread), workspace = report, self.context.workspace
        minutes = TRUST_WITHOUT_GIT_SECONDS // 60
        basis = "git" if status.synced.uses_git else f"size and mtime, for up to {minutes} minutes"
        on_disk = f"{status.cache_path} ({status.cache_bytes / 1e6:.1f} MB)"
        kinds = ", ".join(counted(status.kinds[one], one) for one in KINDS if one in status.kinds)
        yield "root", self.context.root
        yield "projects", ", ".join(member.name for member in workspace.project.members)
        for clone in workspace.project.clones:
            yield "clone", f"{clone.name}, in {self.context.local_path(clone.folder)}"
        for name, url, reason in workspace.project.absent:
            yield "absent", f"{name} ({url}): {reason}"
        yield "cache", "in memory" if workspace.memory_reason else on_disk
        yield "key", f"{status.key[:12]}, from {basis}"
        yield "entries", f"{status.entries}{kinds and ': '}{kinds}"
        yield "files", f"{status.files}, of which this call parsed {status.synced.files_parsed}"
        if vectors is not None:
            yield "vectors", f"{vectors}, so the rank is hybrid"
        for group in grouped(unread):
            path, is_folder = self.context.local_path(group.path), group.path.endswith("/")
            files = f"; {counted(group.files, 'file')}" * is_folder
            yield "left out", f"{path}{'/' * is_folder} ({group.reason}{files})"
        if any(one.reason.startswith(_CONVENTIONS) for one in unread):
            yield "", f'to read one, put include = ["PATH"] under [index] in {TEAM_CONFIG}'
