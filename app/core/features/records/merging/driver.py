"""What git runs, as a merge driver, for a file in a context folder that both sides changed."""

import posixpath
from pathlib import Path

from ....system import atomic, files
from ....system.git.merging import merge_lines
from ..topic_files import GUIDES
from .three_way import merged


def merge_files(path: str, base: str, ours: str, theirs: str, size: int) -> list[str]:
    """The result replaces `ours`. Returns the titles of the entries with a conflict."""
    for name in (base, ours, theirs):
        files.check_size(name)
    versions = [Path(name).read_bytes() for name in (base, ours, theirs)]
    for data in versions:
        files.decode(data)
    if posixpath.basename(path) in GUIDES:
        data, is_clean = merge_lines(*versions, size=size)
        conflicts = [] if is_clean else ["its text"]
    else:
        first, second, third = (data.decode() for data in versions)
        text, conflicts = merged(path, first, second, third, size)
        data = text.encode()
    atomic.write(ours, data)
    return conflicts
