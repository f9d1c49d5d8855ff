"""Which instruction files Claude Code reads."""

import os
import re

from ...project import project_file
from ...system import files, git
from .. import blocks
from ..instructions import SHARED, InstructionFiles, present

_PERSONAL = "CLAUDE.local.md"
_CODE_SPAN = re.compile(r"`[^`]*`")
_IMPORT = re.compile(r"(?<!\S)@(\S+)")


class ClaudeInstructions(InstructionFiles):
    """Any CLAUDE.md, here or above, takes the place of AGENTS.md unless it imports that."""

    own = ("CLAUDE.md", ".claude/CLAUDE.md")

    def file_for(self, root: str) -> str:
        own = present(root, *self.own)
        return SHARED if not own or any(_imports_shared(root, name) for name in own) else own[0]

    def files_read(self, root: str) -> list[str]:
        own = present(root, *self.own, _PERSONAL)
        if any(_imports_shared(root, name) for name in own):
            return [*own, SHARED]
        return own if self.replacement(root) else [SHARED]

    def replacement(self, root: str) -> str:
        names, users_own = (*self.own, _PERSONAL), os.path.expanduser("~/.claude/CLAUDE.md")
        paths = (os.path.join(f, name) for f in git.ancestors(root) for name in present(f, *names))
        return next((files.relative(path, root) for path in paths if path != users_own), "")


def _imports_shared(root: str, name: str) -> bool:
    shared = project_file.real_path(root, SHARED)
    if project_file.real_path(root, name) == shared:
        return True
    lines = blocks.unfenced_lines(project_file.read(root, name).text or "")
    imports = (one for line in lines for one in _IMPORT.findall(_CODE_SPAN.sub("", line[0])))
    return any(os.path.normpath(os.path.join(os.path.dirname(name), i)) == SHARED for i in imports)
