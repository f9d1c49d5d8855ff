"""Which files are left out of the index: vendored, generated and fixture files."""

import contextlib
import os
import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from ..project import data_roots, layout
from ..project.listing import FileListing
from ..project.other_checkouts import counterpart
from ..project.project import CONFIG_FILE
from ..system import files, git
from .generated import GENERATED
from .source import LeftOut, Unit

VENDORED, FIXTURE = "vendored", "a test fixture"
EXCLUDED = "excluded by config"

_FOLDERS = {
    VENDORED: (
        "vendor _vendor .vendor vendored _vendored third_party third-party thirdparty _third_party "
        "3rdparty 3rd_party 3rd-party node_modules bower_components jspm_packages site-packages "
        ".venv .tox .nox .yarn godeps carthage"
    ),
    GENERATED: (
        "dist generated _generated __generated__ _build _site .next .nuxt htmlcov lcov-report"
    ),
    FIXTURE: (
        "fixture fixtures _fixtures __fixtures__ __testfixtures__ testfixtures test-fixtures "
        "test_fixtures testdata test-data test_data __snapshots__ test-resources test_resources"
    ),
}
_REASON_OF_FOLDER = {name: reason for reason, names in _FOLDERS.items() for name in names.split()}
# Deeper down, these names are as often the project's own code.
_VENDORED_AT_TOP = ("deps", "extern", "external", "externals", "vendors")
_TEST_FOLDER = re.compile(r"(?:.*[-_.])?tests?(?:__)?|e2e|testsuite")
_TEST_INPUT = re.compile(
    r"(?:.*[-_.])?(?:data|resources|samples?|examples?|goldens?|snapshots|expected|corpus|repos?"
    r"|projects?)"
)
_MARKERS = {".buildinfo": GENERATED, "pyvenv.cfg": VENDORED}
RULE_FILES = (".gitattributes", CONFIG_FILE, *_MARKERS)
"""A change to one of these may change what is made of any other file."""
_GENERATED_FILE = re.compile(
    r"[.-]min\.\w+$|\.bundle\.js$|_pb2(?:_grpc)?\.pyi?$|\.pb(?:\.gw)?\.\w+$|[._]generated\.\w+$"
    r"|\.(?:g|freezed)\.dart$|\.designer\.cs$|-lock\.ya?ml$|^zz_generated|^(?:gradlew|mvnw)\b"
)
_ATTRIBUTES = {"linguist-vendored": VENDORED, "linguist-generated": GENERATED}
_RECORD_READERS = (layout.ADR, layout.MAYBE_ADR, layout.MAYBE_TOPIC, layout.HANDOFF)


class Exclusions:
    """Decides which files are left out: by config, else git attributes, else common names."""

    def __init__(self, listing: FileListing, paths: Collection[str]) -> None:
        """Raises GitError."""
        self._project = project = listing.project
        self._homes = {
            one.folder for one in (*data_roots.of_members(project), *data_roots.above(project.root))
        }
        self._attributes = _attributes(listing, paths)
        self._marked = {
            path.rpartition("/")[0] + "/": _MARKERS[path.rpartition("/")[2]]
            for path in listing.stamps
            if path.endswith(("/.buildinfo", "/pyvenv.cfg"))
        }

    def _is_home(self, folder: str) -> bool:
        return folder in self._homes or counterpart(self._project.root, folder) in self._homes

    def judge(self, unit: Unit) -> Unit | LeftOut:
        path, config = unit.key, self._project.config
        if (store := layout.store_of(path)) and self._is_home(store[0]):
            return unit
        if layout.matches(path, config.exclude):
            named = (one + "/" for one in config.exclude if path.startswith(one + "/"))
            return LeftOut(path, EXCLUDED, next(named, path))
        if unit.reader in (layout.TOPIC, layout.CLONED_TOPIC):
            return unit
        if layout.matches(path, config.include):
            return unit._replace(is_included=True)
        reason, place = self._by_convention(unit)
        if attributes := self._attributes.get(path):
            if name := next((name for name, is_set in attributes.items() if is_set), ""):
                folder = path.rpartition("/")[0]
                return LeftOut(path, f"{_ATTRIBUTES[name]}, by {name}", f"{folder}/" * bool(folder))
            if reason in ("", FIXTURE, *map(_ATTRIBUTES.get, attributes)):
                return unit._replace(is_included=True)
        if not reason:
            return unit
        # A pattern that leads into such a folder asks for it. One that only spans it does not.
        inside = [p for p in (*(config.notes or ()), *config.adr) if f"{p}/".startswith(place)]
        return unit if layout.matches(path, inside) else LeftOut(path, reason, place)

    def _by_convention(self, unit: Unit) -> tuple[str, str]:
        """The reason, or empty, and the folder or file that it holds for."""
        path = unit.key
        member = layout.owner(self._project, path).folder
        base = "" if member == "." else f"{member}/"
        folder, _, name = path[len(base) :].rpartition("/")
        reason, place = _of_folder(folder, unit.reader in _RECORD_READERS)
        if reason:
            return reason, base + place
        for marked, reason in self._marked.items():
            if path.startswith(marked):
                return reason, marked
        is_generated = unit.reader == layout.COMMENTS and _GENERATED_FILE.search(name.lower())
        return (GENERATED, path) if is_generated else ("", "")


@lru_cache(maxsize=4096)
def _of_folder(folder: str, holds_records: bool) -> tuple[str, str]:
    """Below an ADR folder, a name such as `vendor` or `tests` is a category of decisions."""
    names = (layout.adr_folder(folder).rstrip("/") or folder).split("/")
    is_in_tests = False
    for depth, written in enumerate(names, start=1):
        name = written.lower()
        reason = _REASON_OF_FOLDER.get(name, "")
        if written == "Pods" or (depth == 1 and name in _VENDORED_AT_TOP):
            reason = VENDORED
        elif not reason and is_in_tests and (holds_records or _TEST_INPUT.fullmatch(name)):
            reason = FIXTURE
        if reason:
            return reason, "/".join(names[:depth]) + "/"
        is_in_tests = is_in_tests or bool(_TEST_FOLDER.fullmatch(name))
    return (FIXTURE, f"{folder}/") if is_in_tests and holds_records else ("", "")


def _attributes(listing: FileListing, paths: Collection[str]) -> dict[str, dict[str, bool]]:
    """For each path that has any: whether each of linguist's attributes is set or unset."""
    project, found = listing.project, dict[str, dict[str, bool]]()
    own = (project.absolute(path) for path in listing.stamps if path.endswith(".gitattributes"))
    if not (paths and _mention_linguist([*own, *listing.outer_attributes])):
        return found
    left = set(paths)
    for tree in sorted(listing.trees, key=len, reverse=True):
        base = "" if tree == project.root else f"{files.relative(tree, project.root)}/"
        inside = {p for p in left if p.startswith(base) and not p.startswith("../", len(base))}
        left -= inside
        asked = os.fsencode("".join(f"{path[len(base) :]}\0" for path in inside))
        fields = git.run(tree, "check-attr", "-z", "--stdin", *_ATTRIBUTES, stdin=asked).split("\0")
        for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
            if value != "unspecified":
                found.setdefault(base + path, {})[name] = value not in ("unset", "false")
    return found


def _mention_linguist(paths: Iterable[str]) -> bool:
    """Most repositories do not, and are spared a call of git with every path."""
    for path in paths:
        with contextlib.suppress(files.Unreadable):
            if b"linguist-" in files.read(path, [os.path.dirname(path)]).data:
                return True
    return False
