"""The folder that a new decision record goes to, and its file name there."""

import os
import posixpath
import re
import unicodedata
from collections import Counter
from datetime import date
from itertools import chain
from pathlib import PurePath
from typing import NamedTuple

from ....index.workspace import Workspace
from ....project import layout
from ....system import files
from ....system.errors import BadInput
from . import log4brains

_NAME = re.compile(
    r"(?P<prefix>(?:[A-Za-z]{2,12}[-_ ]?){0,3}?)"
    r"(?:(?P<day>(?:19|20)\d\d(?P<dash>[-_]?)[01]\d(?P=dash)[0-3]\d)|(?P<number>\d{1,9}))"
    r"(?:(?P<gap>[-_. ]+)(?P<slug>.*))?"
)
_SUFFIX = re.compile(r"(?:/(?:index|readme))?\.\w+$", re.I)
_MAX_SLUG = 70


class AdrFolder(NamedTuple):
    """A folder of decision records."""

    path: str
    records: list[str]
    """The newest comes last."""


class AdrName(NamedTuple):
    """The path of a new decision record, and its number if the folder numbers them."""

    path: str
    number: int | None


def adr_folders(workspace: Workspace) -> dict[str, AdrFolder]:
    """The main one comes first. One that a tool's config names may still be empty."""
    configured = workspace.project.config.adr_folders
    found: dict[str, list[str]] = {one: [] for one in configured}
    for file in workspace.index.files(layout.ADR, layout.MAYBE_ADR):
        folder = layout.record_folder(file.path) or "."
        found.setdefault(folder, []).append(file.path)
    # A folder ranks with the records of its categories, and so above them.
    sizes = Counter(str(one) for path in chain(*found.values()) for one in PurePath(path).parents)
    ranked = sorted(found, key=lambda one: (one not in configured[:1], -sizes[one], one))
    return {one: AdrFolder(one, sorted(found[one], key=_age)) for one in ranked}


def only_adr_folders(workspace: Workspace) -> list[str]:
    """The nearest comes first. Empty unless decision records are all that the project keeps."""
    if any(one.configured for one in workspace.project.members):
        return []
    if workspace.index.files(layout.TOPIC, layout.MAYBE_TOPIC):
        return []
    here = workspace.project.absolute(workspace.path_from_root("."))

    def nearness(folder: str) -> int:
        """`packages/web/docs/adr` serves `packages/web`."""
        served = re.sub(r"(?i)(?:^|/)(?:(?:docs?|documentation)/.*|[^/]*)$", "", folder, count=1)
        if files.is_within(here, workspace.project.absolute(folder)):
            return len(folder)
        return len(served) if files.is_within(here, workspace.project.absolute(served)) else 0

    return sorted(adr_folders(workspace), key=lambda folder: -nearness(folder))


def folder_for(workspace: Workspace, topic: str) -> AdrFolder | None:
    """None if the record is to be a Keep the Why entry."""
    topic, only = topic.strip().rstrip("/"), only_adr_folders(workspace)
    if not only and "/" not in topic:
        return None
    folders = adr_folders(workspace)
    if topic in folders or not only:
        return folders.get(topic)
    if "/" in topic:
        raise BadInput(f"{topic} is not a folder of decision records; use {' or '.join(only[:5])}")
    named = [one for one in only if topic in one.split("/")]
    return folders[(named or only)[0]]


def next_name(workspace: Workspace, folder: AdrFolder, title: str, template: str) -> AdrName:
    """Named as most of the folder's records are. No number that a file has is used again."""
    root = workspace.project.root
    is_dated = folder.path in log4brains.packages(root)
    first = ("20200101-a" if is_dated else "0000-a") + (posixpath.splitext(template)[1] or ".md")
    paths = folder.records or [first]
    usual = Counter(map(_kind, reversed(paths))).most_common(1)[0][0]
    model = next(one for one in reversed(paths) if _kind(one) == usual)
    parts, suffix = _parts(model), "".join(_SUFFIX.findall(model))
    old = (parts["slug"] or "") if parts else _stem(model)
    slug = _slug(title).replace("-", max("-_ ", key=old.count))
    number = None
    if parts and parts["day"]:
        name = parts["prefix"] + date.today().isoformat().replace("-", parts["dash"])
    elif parts:
        taken = [_parts(one) for one in _names_below(workspace, folder)]
        same = (one for one in taken if one and one["prefix"].lower() == parts["prefix"].lower())
        number = max((int(one["number"] or 0) for one in same), default=0) + 1
        name = f"{parts['prefix']}{number:0{len(parts['number'])}}"
    if parts:
        slug = name + (parts["gap"] + slug if parts["gap"] else "")
    return AdrName(posixpath.normpath(f"{folder.path}/{slug}{suffix}"), number)


def number_of(path: str) -> int | None:
    return int(parts["number"]) if (parts := _parts(path)) and parts["number"] else None


def _names_below(workspace: Workspace, folder: AdrFolder) -> list[str]:
    """With those that are not read, and those that were moved to a folder such as `archive`."""
    place = workspace.project.absolute(folder.path)
    indexed = (one.path for one in workspace.index.files(layout.ADR, layout.MAYBE_ADR))
    listed = os.listdir(place) if os.path.isdir(place) else []
    names = [*listed, *(one for one in indexed if one.startswith(f"{folder.path}/"))]
    return [one for one in names if not re.search(r"(?i)(?<!\d)9{3,}\W+template", one)]


def _stem(path: str) -> str:
    return posixpath.basename(_SUFFIX.sub("", path))


def _parts(path: str) -> re.Match[str] | None:
    parts = _NAME.fullmatch(_stem(path))
    # In `use-oauth2` the digit is no number.
    is_word = parts and parts["prefix"].islower() and len(parts["number"] or "day") < 3
    return None if is_word and not re.match(r"m?adr|dr|rfc", _stem(path)) else parts


def _kind(path: str) -> tuple[str, bool] | None:
    return (parts["prefix"], bool(parts["day"])) if (parts := _parts(path)) else None


def _age(path: str) -> tuple[int, str]:
    parts = _parts(path)
    return int(re.sub(r"\D", "", parts["day"] or parts["number"])) if parts else -1, path


def _slug(title: str) -> str:
    """Latin letters lose their accents, and other scripts stay."""
    letters = (unicodedata.normalize("NFKD", one)[0] if one < "\u0250" else one for one in title)
    slug = "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", "".join(letters)).casefold()))
    return slug[:_MAX_SLUG].rstrip("-") or "decision"
