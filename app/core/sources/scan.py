"""Asking every source which units exist, and leaving out what is not the project's own."""

from ..model.entry import Problem
from ..project import layout
from ..project.project import MAX_FILES, STORES
from ..system.errors import BadInput
from ..system.text import encodable, printable
from .exclusions import RULE_FILES, Exclusions
from .file_source import IN_GIT, FileSource
from .source import LeftOut, SourceScan, Unit
from .table import sources

OUTSIDE_CHECKOUT = "outside the sparse checkout"
SUBMODULE = "a submodule that is no member of the family"
_OWN_FOLDER = ".ktw/"


def scan_sources(scan: SourceScan) -> dict[Unit, str]:
    """Every unit with its stamp, in the order of the sources. Raises GitError, BadInput."""
    stamps, absent = scan.listing.stamps, scan.listing.outside_checkout
    if scan.scope is None or any(path.endswith(RULE_FILES) for path in scan.scope):
        in_git = {path: IN_GIT + blob for path, blob in absent.items()}
        scan.scope, scan.unclaimed = None, stamps | in_git
    else:
        scan.unclaimed = {path: stamps[path] for path in sorted(scan.scope) if path in stamps}
    for path in [path for path in scan.unclaimed if path.startswith(_OWN_FOLDER)]:
        if not (path.startswith(STORES) or layout.is_markdown_handoff(path)):
            del scan.unclaimed[path]
    had_scope = scan.scope is not None
    offered = [(source, source.units(scan)) for source in sources()]
    if had_scope and scan.scope is None:  # A source could not tell what has changed.
        scan.left_out, scan.problems = [], []
        return scan_sources(scan)
    paths = [u.key for source, units in offered if isinstance(source, FileSource) for u in units]
    exclusions = Exclusions(scan.listing, paths)
    for at, template in enumerate(scan.left_out):
        if isinstance(judged := exclusions.judge(Unit(template.path, layout.ADR)), LeftOut):
            scan.left_out[at] = judged
    found: dict[Unit, str] = {}
    for source, units in offered:
        if not isinstance(source, FileSource):
            found |= units
            continue
        for unit, stamp in units.items():
            path = unit.key
            if isinstance(judged := exclusions.judge(unit), LeftOut):
                scan.left_out.append(judged)
            elif path in absent and source.NEEDS_CHECKOUT:
                top, slash, _ = path.partition("/")
                scan.left_out.append(LeftOut(path, OUTSIDE_CHECKOUT, top + slash))
            elif path.isascii() or encodable(path) == path:
                found[judged] = stamp
            elif source.IS_QUIET:
                scan.left_out.append(LeftOut(path, "the name is not UTF-8", printable(path)))
            else:
                scan.problems.append(Problem(path, 0, "skipped: the name is not UTF-8; rename it"))
    if (count := sum(unit.reader != layout.COMMIT for unit in found)) > MAX_FILES:
        raise BadInput(
            f"{count:,} files are more than the {MAX_FILES:,} that can be indexed; leave folders "
            f'out with `exclude = ["FOLDER"]` under [index] in {layout.TEAM_CONFIG}'
        )
    scan.left_out += [LeftOut(one, SUBMODULE, one) for one in scan.listing.submodules]
    scan.problems += _unmatched_patterns(scan)
    return found


def _unmatched_patterns(scan: SourceScan) -> list[Problem]:
    config, listing = scan.project.config, scan.listing
    paths = [*listing.stamps, *listing.outside_checkout]
    return [
        Problem(
            layout.TEAM_CONFIG, 0, f"{key}: {pattern!r} matches no file; give a path from the root"
        )
        for key, patterns in (
            ("notes", config.notes or ()),
            ("adr", config.adr),
            ("include", config.include),
        )
        for pattern in patterns
        if not any(layout.matches(path, [pattern]) for path in paths)
    ]
