"""Which file a topic's name means, and listing that file in the context folder's index."""

import os
import posixpath
import re
import string
import unicodedata
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ...index.workspace import Workspace
from ...project import layout
from ...project.project import Member, Project
from ...system import files
from ...system.errors import BadInput
from ...system.line_edits import lines_of, spliced, with_paragraphs
from .plan import member_named

INDEX = "index.md"
GUIDES = ("README.md", "AGENTS.md", "CLAUDE.md")

_HEADINGS = string.digits + string.ascii_uppercase
_MAX_NAME = 60
# Any other first character would be filed under one heading and sorted under another.
_NAME = re.compile(rf"[a-z0-9][\w.-]{{0,{_MAX_NAME - 1}}}")
ROW = re.compile(r"\s*-\s*\[[^\]]+\]\(([^)#]+\.md)[^)]*\)")


class TopicFile(NamedTuple):
    """The file that holds a topic's entries. It may not exist yet."""

    topic: str
    member: Member
    path: str


def known_topics(workspace: Workspace) -> dict[str, TopicFile]:
    return {
        one.topic: TopicFile(one.topic, member_named(workspace.project, one.member), one.path)
        for one in sorted(workspace.index.files(layout.TOPIC), key=lambda one: one.topic)
    }


def topic_file(workspace: Workspace, topic: str) -> TopicFile:
    """A new topic without a sub-project's name in front goes to the one that the user is in."""
    project, topic = workspace.project, topic.strip().removesuffix(".md")
    if not topic:
        raise BadInput(
            "an entry needs a topic; give an existing one, or a new name such as storage"
        )
    known = known_topics(workspace)
    prefix, slash, name = topic.rpartition("/")
    member = _named(project, prefix) if slash else _around(project, workspace.path_from_root("."))
    full = name if member is project.members[0] else f"{member.name if member else prefix}/{name}"
    folded = {name.casefold(): one for name, one in known.items()}
    if found := known.get(topic) or folded.get(full.casefold()):
        return found
    if not (member or project.members[0]).configured:
        raise BadInput("this is not a Keep the Why project yet; start one with `ktw init`")
    if any(clone.name.lower() == prefix.lower() for clone in project.clones):
        raise BadInput(f"{prefix} is another repository; run ktw there to record in {topic}")
    if member is None or not is_good_name(name.lower()):
        raise bad_name(topic, ", or SUB-PROJECT/NAME" * (len(project.members) > 1))
    if not member.context:
        raise BadInput(f"the context folder of {member.name} is missing; see `ktw lint`")
    path = posixpath.normpath(f"{member.context}/{name.lower()}.md")
    return TopicFile(full.removesuffix(name) + name.lower(), member, path)


def bad_name(topic: str, more: str = "") -> BadInput:
    return BadInput(f"{topic!r} cannot name a topic file; give a name such as {slug(topic)}{more}")


def _named(project: Project, name: str) -> Member | None:
    return next((one for one in project.members if one.name.lower() == name.lower()), None)


def _around(project: Project, folder: str) -> Member | None:
    here = project.absolute(folder)
    around = (one for one in project.members if files.is_within(here, project.absolute(one.folder)))
    return max(around, key=lambda one: len(project.absolute(one.folder)), default=None)


def suggested_topic(topic: str, known: Collection[str]) -> str:
    """A topic may also be a folder of ADRs or a note's path, and neither names a topic file."""
    return topic if topic in known or is_good_name(topic) else ""


def is_good_name(name: str) -> bool:
    is_taken = f"{name}.md" in map(str.lower, (INDEX, *GUIDES))
    return bool(_NAME.fullmatch(name)) and name == name.lower() and not is_taken


def slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    name = "-".join(re.findall("[a-z0-9]+", plain))[:_MAX_NAME]
    return name if is_good_name(name) else "general"


def topic_names_in(folder: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else ()
    return sorted(name for name in names if name.endswith(".md") and name not in (INDEX, *GUIDES))


def new_index(topics: Mapping[str, str]) -> str:
    """`topics` maps a file's name to a few words about it."""
    text = "# Context index\n" + "".join(f"\n## {heading}\n" for heading in _HEADINGS)
    for name, about in topics.items():
        text = listed(text, name, about)
    return text


def listed(index: str, name: str, about: str) -> str:
    """Adds a file to the index, in order, and under its letter if the index has letters."""
    lines = lines_of(index)
    rows = {at: link[1] for at, line in enumerate(lines) if (link := ROW.match(line))}
    if name in rows.values():
        return index
    row = f"- [{name}]({name})" + f" — {about}" * bool(about)
    headings = {at: line[2:].strip() for at, line in enumerate(lines) if line.startswith("## ")}
    letter = name[0].upper() if name[0].upper() in _HEADINGS else "0"
    start = next((at for at, heading in headings.items() if heading == letter), None)
    if start is not None:
        end = min((at for at in headings if at > start), default=len(lines))
        rows = {at: other for at, other in rows.items() if start < at < end}
    if not rows:
        return with_paragraphs(index, len(lines) if start is None else start + 1, [row])
    at = next((at for at, other in rows.items() if other > name), None)
    if at is None:
        at = max(rows) + 1
        while at < len(lines) and lines[at][:1].isspace() and lines[at].strip():
            at += 1
    return spliced(index, at, at, [row])
