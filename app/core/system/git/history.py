"""Listing commits, off the hot path. Raises GitError."""

import os
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from .. import git
from ..text import encodable
from . import clone, objects


class CommitInfo(NamedTuple):
    """A commit, with its author's name after .mailmap."""

    commit: str
    author: str
    date: datetime
    subject: str
    parents: Sequence[str] = ()
    """None at the edge of a shallow clone."""
    short_id: str = ""
    body: str = ""
    changes: str = ""
    """What git printed for options such as `raw` or `name_status`, with a NUL after each field."""

    def __str__(self) -> str:
        return f"{self.date:%Y-%m-%d} by {self.author} in {self.commit[:7]} ({self.subject})"


def log(
    folder: str,
    revision: str = "HEAD",
    paths: Sequence[str] = (),
    *,
    literal: bool = True,
    with_body: bool = False,
    **options: str | int,
) -> list[CommitInfo]:
    """`options` are those of `git log`: `max_count=3` stands for `--max-count=3`."""
    from .gitpython import GitCommands, author_and_date

    settings = clone.mailmap_options(git.toplevel(folder) or folder)
    commands = GitCommands(folder, settings, variables=objects.LITERAL if literal else {})
    separator = os.urandom(8).hex()  # No message or path holds it.
    fields = ("%H %h %P", "author %aN <%aE> %ad", "%s", "%b" if with_body else "")
    layout = separator + "%x00".join(fields)
    output = commands.log(revision, "--", *paths, z=True, date="raw", format=layout, **options)
    commits = []
    for record in output.split(separator)[1:]:
        *texts, changes = record.split("\0", len(fields))
        hashes, author_line, subject, body = map(encodable, texts)
        commit, short_id, *parents = hashes.split()
        author, date = author_and_date(author_line)
        commits.append(
            CommitInfo(commit, author, date, subject, parents, short_id, body, changes.lstrip("\n"))
        )
    return commits
