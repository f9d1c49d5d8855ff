"""Finding the local clones of a family's members that config names by URL."""

import os
from collections import deque
from collections.abc import Iterator
from functools import cached_property

from pydantic import BaseModel

from ..system import files
from ..system.errors import BadInput, Invalid
from ..system.text import printable
from ..system.validation import validate_json
from . import nearby
from .family import FamilyReader
from .linter import parse_member_config
from .observing import observe
from .project import CONFIG_FILE, PROJECTS_NEAR, AbsentMember, Member, Project, normal_url

# Keep the Why's own tools note there every project that they have opened.
KNOWN_PROJECTS = "~/.keep-the-why/projects.json"
_MAX_MEMBERS = 500


class _Visit(BaseModel):
    path: str
    last_seen: str | None = None


class _KnownProject(BaseModel):
    paths: list[_Visit] = []
    cache: str | None = None
    """A read-only copy of its context folder."""


class _KnownProjects(BaseModel):
    projects: list[_KnownProject] = []


class CloneFinder:
    """Config gives only a URL. Which folders are looked at depends on the user's machine alone."""

    def __init__(self, project: Project, reader: FamilyReader) -> None:
        self._project, self._observed = project, reader.observed
        self._wanted = deque(reader.by_url)
        self._clones: list[Member] = []
        self._not_found = "no clone was found"

    def find(self) -> Project:
        project, absent = self._project, []
        seen = {normal_url(member.canonical) for member in project.members}
        while self._wanted and len(seen) < _MAX_MEMBERS:
            name, url = self._wanted.popleft()
            if normal_url(url) in seen:
                continue
            seen.add(normal_url(url))
            folder = next(self._clones_of(normal_url(url)), None)
            name = name or printable(os.path.basename(folder or normal_url(url)))
            try:
                if folder is None:
                    raise BadInput(self._not_found)
                self._add(name, folder)
            except BadInput as error:
                absent.append(AbsentMember(name, url, str(error)))
        return project._replace(clones=self._clones, absent=absent)

    def _clones_of(self, url: str) -> Iterator[str]:
        """In the dashboard's order. Each place is looked at only if those before it had none."""
        yield from self._opened.get(url, ())
        yield from self._near.get(url, ())
        yield from self._cached.get(url, ())

    @cached_property
    def _known(self) -> list[_KnownProject]:
        self._observed[KNOWN_PROJECTS] = observe(KNOWN_PROJECTS)
        try:
            text = files.read_text(os.path.expanduser(KNOWN_PROJECTS), [os.sep])
            return validate_json(_KnownProjects, text).projects
        except files.Missing:
            return []
        except (files.Unreadable, Invalid) as error:
            self._not_found += f", and {KNOWN_PROJECTS} could not be read ({error})"
            return []

    @cached_property
    def _opened(self) -> dict[str, list[str]]:
        visits = [visit for known in self._known for visit in known.paths]
        visits.sort(key=lambda visit: visit.last_seen or "", reverse=True)
        return self._by_url([visit.path for visit in visits], is_observed=True)

    @cached_property
    def _near(self) -> dict[str, list[str]]:
        key = PROJECTS_NEAR + self._project.root
        self._observed[key] = observe(key)
        return self._by_url(nearby.projects(self._project.root), is_observed=False)

    @cached_property
    def _cached(self) -> dict[str, list[str]]:
        return self._by_url([one.cache for one in self._known if one.cache], is_observed=True)

    def _by_url(self, folders: list[str], *, is_observed: bool) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for folder in [one for one in folders if os.path.isabs(one) and one.isprintable()]:
            path, folder = os.path.join(folder, CONFIG_FILE), os.path.realpath(folder)
            if is_observed:
                self._observed[path] = observe(path)
            try:
                text = files.read_text(path, [folder], files.MAX_CONFIG_BYTES)
            except files.Unreadable:
                continue
            canonical = parse_member_config(text, CONFIG_FILE).canonical
            found.setdefault(normal_url(canonical), []).append(folder)
        return found

    def _add(self, name: str, folder: str) -> None:
        """With the members that share its repository. Raises BadInput."""
        reader, project = FamilyReader(folder), self._project
        try:
            theirs = reader.read()
        finally:
            self._observed.update(reader.observed)
        # Otherwise any cloned repository could have an unrelated local project searched.
        ours = {normal_url(one.canonical) for one in (*project.members, *self._clones)}
        if ours.isdisjoint(normal_url(url) for _, url in reader.by_url):
            raise BadInput(f"{folder} does not name this project's canonical URL in its family")
        for member in theirs.members:
            place, context = (
                files.relative(theirs.absolute(path), project.root)
                for path in (member.folder, member.context)
            )
            known = (*project.members, *self._clones)
            if any(one.folder == place for one in known):
                continue
            own = name if member is theirs.members[0] else f"{name}/{member.name}"
            while any(one.name.lower() == own.lower() for one in known):
                own += "-clone"
            self._clones.append(
                member._replace(name=own, folder=place, context=member.context and context)
            )
        self._wanted += reader.by_url
