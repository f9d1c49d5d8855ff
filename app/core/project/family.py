"""Reading the config files of a family: a root project and its sub-projects."""

import os
import shutil
from collections.abc import Sequence
from itertools import product

from ..model.entry import Problem
from ..system import conflicts, files, git
from ..system.errors import BadInput
from ..system.git import sparse
from ..system.text import printable
from . import adr_tools
from .layout import TEAM_CONFIG
from .linter import MemberConfig, parse_member_config
from .observing import observe
from .project import ABSENT_CONFIGS, CONFIG_FILE, LEGACY_CONFIG_FILE, IndexConfig, Member, Project

_URL = "https://"


class _ConfigProblem(Exception):
    def __init__(self, path: str, reason: str) -> None:
        self.path, self.reason = path, reason


class FamilyReader:
    """Reads a family. A problem in the starting project is an error; elsewhere, a warning."""

    def __init__(self, start: str) -> None:
        self.observed: dict[str, str] = {}
        self.by_url: list[tuple[str, str]] = []
        """The name and URL of each relative in another repository. A parent has no name."""
        self._start = self._resolve(start, ".")
        self._top = git.toplevel(start)
        self._problems: list[_ConfigProblem] = []
        self._members: dict[str, Member] = {}
        self.observed[ABSENT_CONFIGS + start] = observe(ABSENT_CONFIGS + start)

    def read(self) -> Project:
        try:
            root = self._find_root()
            self._add_member(root, "", root)
            config = self._read_team_config(root)
            for folder, member in list(self._members.items())[1:]:
                config = _joined(config, self._read_team_config(folder), member.folder)
            config = config._replace(adr_folders=self._adr_folders(root))
        except _ConfigProblem as problem:
            raise BadInput(f"{problem.path}: {problem.reason}") from None
        problems = [Problem(files.relative(f.path, root), 0, f.reason) for f in self._problems]
        top, *children = self._members.values()
        name = printable(os.path.basename(root))
        taken = any(child.name.lower() == name.lower() for child in children)
        members = [top._replace(name="." if taken or not name else name), *children]
        return Project(root, members, config, list(dict.fromkeys(problems)), [], [])

    def _resolve(self, folder: str, location: str) -> str:
        path = os.path.join(folder, location)
        self.observed[path] = observe(path)
        return os.path.realpath(path)

    def _resolve_within(self, folder: str, location: str, boundary: str) -> str | None:
        if os.path.isabs(location) or not location.isprintable():
            return None
        path = self._resolve(folder, location)
        return path if files.is_within(path, boundary) else None

    def _read_text(self, folder: str, name: str) -> str | None:
        path = os.path.join(folder, name)
        if os.path.isdir(self._resolve(folder, name)):
            return None
        try:
            text = sparse.read_text(path, [folder], files.MAX_CONFIG_BYTES)
        except files.Missing:
            return None
        except files.Unreadable as error:
            raise _ConfigProblem(path, str(error)) from error
        if conflict := conflicts.find(text):
            reason = f"{conflicts.UNRESOLVED} (line {conflict.lines[0]}); HEAD's side is used"
            self._problems.append(_ConfigProblem(path, reason))
        return conflict.ours if conflict else text

    def _config_at(self, folder: str) -> MemberConfig | None:
        if (text := self._read_text(folder, CONFIG_FILE)) is not None:
            return parse_member_config(text, CONFIG_FILE)
        try:
            text = self._read_text(folder, LEGACY_CONFIG_FILE)
        except _ConfigProblem as problem:
            # Most repositories' AGENTS.md holds no config, so it must not stop a search.
            self._problems.append(_ConfigProblem(problem.path, f"skipped: {problem.reason}"))
            return None
        config = parse_member_config(text or "", LEGACY_CONFIG_FILE)
        return config if config.has_block else None

    def _find_root(self) -> str:
        chain = [self._start]
        while (parent := self._parent_of(chain[-1])) and parent not in chain:
            chain.append(parent)
        return chain[-1]

    def _parent_of(self, folder: str) -> str | None:
        config = self._config_at(folder)
        if config is None or not config.parent:
            return None
        if config.parent.startswith(_URL):
            self.by_url.append(("", config.parent))
            return None
        parent = self._resolve_within(folder, config.parent, self._top or os.sep)
        # Without git there is no repository to stay in, so only a folder above will do.
        if parent is None or not (self._top or files.is_within(folder, parent)):
            reason = "is outside this repository"
        elif self._lists_child(parent, folder):
            return parent
        else:
            reason = "does not list this project as a child"
        self._warn(folder, config, f"parent {config.parent!r} {reason}, so it is not searched")
        return None

    def _lists_child(self, parent: str, child: str) -> bool:
        try:
            config = self._config_at(parent)
        except _ConfigProblem as problem:
            self._problems.append(problem)
            return False
        return config is not None and any(
            self._resolve_within(parent, location, self._top or parent) == child
            for location in config.children.values()
        )

    def _add_member(self, folder: str, name: str, root: str) -> None:
        config = self._config_at(folder)
        context = self._context_of(folder, config) if config else None
        self._members[folder] = Member(
            name=name,
            folder=files.relative(folder, root),
            configured=config is not None,
            context=files.relative(context, root) if context else "",
            canonical=config.canonical if config else "",
            id=config.id if config else "",
        )
        if config is None:
            return
        for child_name, location in config.children.items():
            full_name = f"{name}/{child_name}".lstrip("/")
            if location.startswith(_URL):
                self.by_url.append((full_name, location))
                continue
            child = self._resolve_within(folder, location, self._top or root)
            if child in self._members:
                continue
            try:
                if child is None:
                    reason = "is outside this repository"
                elif self._config_at(child) is None:
                    self._check_is_checked_out(child)
                    reason = f"has no {CONFIG_FILE}"
                    if not os.path.isdir(child) and not sparse.absent_at(child):
                        cause = f"child {location!r} {reason}, as its folder is missing"
                        fix = "if it has moved, correct its line here"
                        raise _ConfigProblem(os.path.join(folder, config.file), f"{cause}; {fix}")
                else:
                    self._add_member(child, full_name, root)
                    continue
                self._warn(folder, config, f"child {location!r} {reason}, so it is not searched")
            except _ConfigProblem as problem:
                if child is not None and files.is_within(self._start, child):
                    raise
                self._problems.append(_ConfigProblem(problem.path, f"skipped: {problem.reason}"))

    def _check_is_checked_out(self, folder: str) -> None:
        if not self._top or git.toplevel(folder) != self._top or not shutil.which("git"):
            return
        place = f":(literal){files.relative(folder, self._top)}"
        if git.run(self._top, "ls-files", "--stage", "--", place).startswith("160000"):
            fix = "run `git submodule update --init`"
            cause = "this sub-project is a submodule that is not checked out"
            raise _ConfigProblem(folder, f"{cause}; {fix}")

    def _context_of(self, folder: str, config: MemberConfig) -> str | None:
        if not config.has_block:
            self._warn(folder, config, "has no keep-the-why:config block; assuming context/")
        context = self._resolve_within(folder, config.context, folder)
        if context is None:
            reason = (
                f"context {config.context!r} is outside the project and is not read; "
                "name a folder inside it"
            )
            if folder == self._start:
                raise _ConfigProblem(os.path.join(folder, config.file), reason)
            self._warn(folder, config, reason)
        elif not (os.path.isdir(context) or sparse.absent_at(context)):
            self._warn(folder, config, f"context {config.context!r} is not a folder")
            return None
        return context

    def _warn(self, folder: str, config: MemberConfig, reason: str) -> None:
        self._problems.append(_ConfigProblem(os.path.join(folder, config.file), reason))

    def _adr_folders(self, root: str) -> list[str]:
        """Those that the config files of other tools name. A broken one is only a warning."""
        found = []
        for folder, name in product(self._members, adr_tools.CONFIG_FILES):
            try:
                for location in adr_tools.folders_in(name, self._read_text(folder, name) or ""):
                    if not (path := self._resolve_within(folder, location, root)):
                        raise ValueError(f"{location!r} is outside the project")
                    found.append(files.relative(path, root))
            except (ValueError, _ConfigProblem) as error:
                reason = error.reason if isinstance(error, _ConfigProblem) else error
                self._problems.append(
                    _ConfigProblem(os.path.join(folder, name), f"not used: {reason}")
                )
        return found

    def _read_team_config(self, root: str) -> IndexConfig:
        text = self._read_text(root, TEAM_CONFIG)
        if text is None:
            return IndexConfig(None, [], [], [])
        from .team_config import parse_team_config

        return parse_team_config(text, os.path.join(root, TEAM_CONFIG))


def _joined(config: IndexConfig, own: IndexConfig, folder: str) -> IndexConfig:
    """Adds a sub-project's patterns, which apply to its own folder."""

    def moved(patterns: Sequence[str]) -> list[str]:
        return [f"{folder}/{pattern}" for pattern in patterns]

    return config._replace(
        notes=None if config.notes is None else [*config.notes, *moved(own.notes or ())],
        adr=[*config.adr, *moved(own.adr)],
        exclude=[*config.exclude, *moved(own.exclude)],
        include=[*config.include, *moved(own.include)],
    )
