"""`ktw cache`"""

import os

from ..core.features.why.index import discard
from ..core.index.left_out import Group, grouped, left_out
from ..core.index.updating.freshness import TRUST_WITHOUT_GIT_SECONDS
from ..core.index.vectors import model
from ..core.index.vectors.project import count_vectors, embed_all
from ..core.model.entry import KINDS
from ..core.project.layout import TEAM_CONFIG
from ..core.sources.exclusions import FIXTURE, VENDORED
from ..core.sources.generated import GENERATED, MINIFIED
from ..core.system.text import counted, printable
from . import formats, output
from .arguments import Parser
from .formats import open_workspace

_CONVENTIONS = (VENDORED, GENERATED, MINIFIED, FIXTURE)
_BRINGING_BACK = f'to read one, put include = ["PATH"] under [index] in {TEAM_CONFIG}'


def run(arguments: list[str]) -> int:
    parser = Parser("cache", "Bring the search cache up to date and describe it.")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--status", action="store_true", help="the default")
    action.add_argument("--rebuild", action="store_true", help="throw it away and read every file")
    action.add_argument("--embed", action="store_true", help="get the model; compute every vector")
    parser.add_argument("--model", metavar="DIR", help="with --embed: take the model from there")
    options = parser.parse_args(arguments)
    if options.model and not options.embed:
        parser.error("--model needs --embed")
    workspace = open_workspace(options.folder, watched=True)
    if options.rebuild:
        discard(workspace.cache_folder)
    status = workspace.refresh(rebuild=options.rebuild)
    if options.model:
        model.install_from(os.path.join(options.folder, options.model))
    if options.embed:
        with output.progress() as tell:
            embed_all(workspace, tell)
    vectors = count_vectors(workspace)
    project, synced = workspace.project, status.synced
    unread = left_out(workspace)
    members = [member.name for member in project.members]
    if options.json:
        formats.answer_json(
            workspace,
            path=None if workspace.memory_reason else status.cache_path,
            bytes=status.cache_bytes,
            key=status.key,
            keyed_on="git" if synced.uses_git else "mtime",
            members=members,
            entries=status.entries,
            files=status.files,
            files_read=synced.files_read,
            files_parsed=synced.files_parsed,
            kinds={kind: status.kinds.get(kind, 0) for kind in KINDS},
            left_out=[one.path for one in unread],
            left_out_why=[group._asdict() for group in grouped(unread)],
            vectors=vectors,
            rank=workspace.default_rank,
        )
    else:
        minutes = TRUST_WITHOUT_GIT_SECONDS // 60
        basis = "git" if synced.uses_git else f"size and mtime, for up to {minutes} minutes"
        on_disk = f"{status.cache_path} ({status.cache_bytes / 1e6:.1f} MB)"
        kinds = ", ".join(counted(status.kinds[one], one) for one in KINDS if one in status.kinds)
        rows = [
            ("root", project.root),
            ("members", ", ".join(members)),
            ("cache", "in memory" if workspace.memory_reason else on_disk),
            ("key", f"{status.key[:12]}, from {basis}"),
            ("entries", f"{status.entries}{kinds and ': '}{kinds}"),
            ("files", f"{status.files}, of which this call parsed {synced.files_parsed}"),
            *([("vectors", f"{vectors}, so the rank is hybrid")] if vectors is not None else []),
            *(("left out", _described(group, project.root)) for group in grouped(unread)),
            *[("", _BRINGING_BACK)] * any(one.reason.startswith(_CONVENTIONS) for one in unread),
        ]
        output.lines(printable(f"{label:<10}{value}") for label, value in rows)
    formats.warn(workspace, limit=None)
    return 0


def _described(group: Group, root: str) -> str:
    path = formats.local_path(root, group.path)
    if group.path.endswith("/"):
        return f"{path}/ ({group.reason}; {counted(group.files, 'file')})"
    return f"{path} ({group.reason})"
