"""`ktw show`"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..core.features.search import hit_lines
from ..core.features.timeline.history import history_of
from ..core.index.workspace import Workspace
from ..core.model.entry import Detail
from ..core.system.errors import BadInput, KtwError
from ..core.system.text import printable
from . import formats, output
from .arguments import Parser, read_stdin
from .formats import open_workspace

if TYPE_CHECKING:
    from ..core.features.timeline.history import History
    from ..core.system.git.history import CommitInfo

_MAX_IDS = 10_000


def run(arguments: list[str]) -> int:
    parser = Parser(
        "show",
        "Print entries whole.",
        "ID is a short id, an Id, a commit's hash, path#anchor or path:line.\n"
        "- reads ids from standard input; the lines that `ktw find` prints will do.",
    )
    parser.usage = "ktw show ID ... [options]"
    parser.add_argument("--where", action="store_true", help="print only path:first-last")
    parser.add_argument("--history", action="store_true", help="add who added and changed it")
    options, names = parser.parse_with_words(arguments)
    if names == ["-"]:
        names = [name for line in read_stdin().splitlines() for name in _names_in(line)]
    elif not names:
        parser.error("give at least one id")
    if len(names) > _MAX_IDS:
        raise BadInput(f"that is over {_MAX_IDS:,} ids; ask for fewer")

    workspace = open_workspace(options.folder, watched=True)
    workspace.refresh()
    details, failures = look_up(workspace, names)
    found = [(one, history_of(workspace, one) if options.history else None) for one in details]
    report(workspace, found, failures, as_json=options.json, only_places=options.where)
    return max((2 if isinstance(failure, BadInput) else 1 for failure in failures), default=0)


def look_up(workspace: Workspace, names: list[str]) -> tuple[list[Detail], list[KtwError]]:
    details: list[Detail] = []
    failures: list[KtwError] = []
    for name in names:
        try:
            details.append(workspace.entry(name))
        except KtwError as error:
            failures.append(error)
    return details, failures


def report(
    workspace: Workspace,
    found: "list[tuple[Detail, History | None]]",
    failures: list[KtwError],
    *,
    as_json: bool = False,
    only_places: bool = False,
) -> None:
    root = workspace.project.root
    if as_json:
        formats.answer_json(workspace, entries=[_as_json(*pair) for pair in found])
    elif only_places:
        output.lines(formats.place(one.hit, root) for one, _ in found)
    elif found:
        output.lines(["\n\n".join("\n".join(_as_text(*pair, root)) for pair in found)])
    formats.warn(workspace)
    for failure in failures:
        output.note(str(failure))


def _names_in(line: str) -> list[str]:
    first = hit_lines.id_in(line)
    return [first] if "/" in first or "#" in first else first.split()


def _as_text(detail: Detail, history: "History | None", root: str) -> Iterator[str]:
    yield hit_lines.whole(detail, formats.local_path(root, detail.hit.path))
    if history:
        yield ""
        yield from (printable(f"{label}: {text}") for label, text in history.described())


def _as_json(detail: Detail, history: "History | None") -> dict[str, object]:
    entry = formats.hit_json(detail.hit) | {"text": detail.text}
    if detail.hit.commit:
        entry["files"] = detail.files
    if history:
        entry["history"] = {
            "added": history.added and _change_json(history.added),
            "last_changed": history.last_changed and _change_json(history.last_changed),
            "status_changes": [
                _change_json(change) | {"from": before, "to": after}
                for change, before, after in history.status_changes
            ],
            "uncommitted": history.uncommitted,
            "caveat": history.caveat or None,
        }
    return entry


def _change_json(change: "CommitInfo") -> dict[str, object]:
    return change._asdict() | {"date": change.date.isoformat()}
