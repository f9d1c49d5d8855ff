"""What agents are told about ktw, and which of a project's files an agent reads it from."""

import os
import sys

from ..project import project_file
from ..system.errors import BadInput
from . import blocks

TEXT = """\
## Recorded reasons

`ktw` searches this repository's decision records and handoffs. Use its MCP tools, or the commands \
in brackets, instead of reading those files whole.

- Before changing code, ask `why` (`ktw why PATH[:LINE]`).
- For a question, `find` (`ktw find WORDS`), then `show` the best id (`ktw show ID`).
- Take up a topic with `brief` (`ktw handoff brief TOPIC`), and `check` an approach against known \
dead ends (`ktw handoff check TEXT`).
- Before moving to another phase of work, ask `gate` (`ktw gate TEXT`).
- To record a decision or constraint, `propose_entry` (`ktw entry propose TITLE --topic TOPIC \
--reason TEXT --yes`). Only a person confirms it.
- When you stop with work left, `handoff_add` (`ktw handoff add FILE --topic TOPIC`)."""
BLOCK = f"<!-- ktw:begin (managed by `ktw setup`) -->\n{TEXT}\n<!-- ktw:end -->"

SHARED = "AGENTS.md"


class InstructionFiles:
    """The instruction files that an agent reads. By default that is the whole of AGENTS.md."""

    own: tuple[str, ...] = ()
    """Committed files of its own, which may hold the block instead."""
    size_limit = ""
    """How much of them it reads, in words, if not all."""

    def file_for(self, root: str) -> str:
        """The committed file that should hold the block."""
        return SHARED

    def files_read(self, root: str) -> list[str]:
        """Those in the project's root."""
        return [self.replacement(root) or self.file_for(root)]

    def replacement(self, root: str) -> str:
        """A file that the agent reads instead of AGENTS.md, or empty."""
        return ""

    def byte_limit(self, root: str) -> int:
        """How many bytes it reads of the project's file."""
        return sys.maxsize

    def has_block(self, root: str) -> bool:
        """Whether the agent finds the block by itself. False if in doubt, so that it is told."""
        try:
            for name in self.files_read(root):
                if end := _block_end(root, name):
                    return end <= self.byte_limit(root)
        except (BadInput, blocks.CannotEdit):
            pass
        return False

    def is_cut_off(self, root: str) -> bool:
        """Whether its file has the block, but beyond what the agent reads."""
        return _block_end(root, self.file_for(root)) > max(self.byte_limit(root), 0)


def _block_end(root: str, name: str) -> int:
    return blocks.end_in_bytes(project_file.read(root, name).text or "")


def present(root: str, *names: str) -> list[str]:
    """An empty file counts for nothing, so filling it would hide AGENTS.md."""
    paths = {name: os.path.join(root, name) for name in names}
    return [
        name for name, path in paths.items() if os.path.lexists(path) and os.lstat(path).st_size
    ]
