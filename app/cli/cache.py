"""`ktw cache`"""

import os

from ..core.embed import model
from ..core.embed.project import count_vectors, embed_all
from ..core.index.freshness import TRUST_WITHOUT_GIT_SECONDS
from ..core.text import printable
from ..core.workspace import Workspace
from . import formats, output
from .arguments import Parser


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
    workspace = Workspace(options.folder)
    status = workspace.refresh(rebuild=options.rebuild)
    if options.model:
        model.install_from(os.path.join(options.folder, options.model))
    if options.embed:
        with output.progress() as tell:
            embed_all(workspace, tell)
    vectors = count_vectors(workspace)
    project, synced = workspace.project, status.synced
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
            left_out=synced.left_out,
            vectors=vectors,
            rank=workspace.default_rank,
        )
    else:
        minutes = TRUST_WITHOUT_GIT_SECONDS // 60
        basis = "git" if synced.uses_git else f"size and mtime, for up to {minutes} minutes"
        on_disk = f"{status.cache_path} ({status.cache_bytes / 1e6:.1f} MB)"
        rows = [
            ("root", project.root),
            ("members", ", ".join(members)),
            ("cache", "in memory" if workspace.memory_reason else on_disk),
            ("key", f"{status.key[:12]}, from {basis}"),
            ("entries", str(status.entries)),
            ("files", f"{status.files}, of which this call parsed {synced.files_parsed}"),
            *([("vectors", f"{vectors}, so the rank is hybrid")] if vectors is not None else []),
            *(("left out", formats.local_path(project.root, path)) for path in synced.left_out),
        ]
        output.lines(printable(f"{label:<10}{value}") for label, value in rows)
    formats.warn(workspace, limit=None)
    return 0
