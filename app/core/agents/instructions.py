"""What agents are told about ktw, and which files each of them reads.

Measured on Claude Code 2.1.358 and codex-cli 0.177.3.
"""

import os
import re

from ..project import project_file
from ..system import files, git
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
- When you stop with work left, `handoff_add` (`ktw handoff add FILE --topic TOPIC`)."""
BLOCK = f"<!-- ktw:begin (managed by `ktw setup`) -->\n{TEXT}\n<!-- ktw:end -->"

SHARED = "AGENTS.md"
CLAUDES = ("CLAUDE.md", ".claude/CLAUDE.md")
# Each takes the place of AGENTS.md for its agent, and is one person's own.
_PERSONAL = {"claude": "CLAUDE.local.md", "codex": "AGENTS.override.md"}

_CODEX_BYTES = 32_768
_BOM_BYTES = 3
_CODE_SPAN = re.compile(r"`[^`]*`")
_IMPORT = re.compile(r"(?<!\S)@(\S+)")


def file_for(agent: str, root: str) -> str:
    """The committed file that should hold the block."""
    own = _present(root, *CLAUDES) if agent == "claude" else []
    if not own or any(_imports_shared(root, name) for name in own):
        return SHARED
    return own[0]


def files_read_by(agent: str, root: str) -> list[str]:
    """Those in the project's root."""
    own = _present(root, *(CLAUDES if agent == "claude" else ()), _PERSONAL[agent])
    if agent == "claude" and any(_imports_shared(root, name) for name in own):
        return [*own, SHARED]
    return own if replacement(agent, root) else [SHARED]


def replacement(agent: str, root: str) -> str:
    """A file that the agent reads instead of AGENTS.md, or empty."""
    if agent == "codex":
        return next(iter(_present(root, _PERSONAL[agent])), "")
    names, users_own = (*CLAUDES, _PERSONAL[agent]), os.path.expanduser(f"~/{CLAUDES[1]}")
    paths = (os.path.join(f, name) for f in git.ancestors(root) for name in _present(f, *names))
    return next((files.relative(path, root) for path in paths if path != users_own), "")


def is_told(agent: str, root: str) -> bool:
    """Whether it finds the block by itself. In doubt it does not: twice is better than never."""
    try:
        for name in files_read_by(agent, root):
            text = project_file.read(root, name).text or ""
            if end := blocks.end_in_bytes(text):
                return agent != "codex" or end <= codex_limit(root)
    except (BadInput, blocks.Unusable):
        pass
    return False


def codex_limit(root: str) -> int:
    """How many bytes Codex reads of the project's file. Those in folders above it come first."""
    top = git.toplevel(root) or root
    above = [folder for folder in git.ancestors(root)[1:] if files.is_within(folder, top)]
    read = [
        os.path.join(folder, name)
        for folder in above
        for name in _present(folder, _PERSONAL["codex"], SHARED)[:1]
    ]
    return _CODEX_BYTES - _BOM_BYTES - sum(os.path.getsize(p) for p in read if os.path.exists(p))


def is_cut_off(root: str) -> bool:
    """Whether AGENTS.md has the block, but beyond what Codex reads."""
    end = blocks.end_in_bytes(project_file.read(root, SHARED).text or "")
    return end > max(codex_limit(root), 0)


def _present(root: str, *names: str) -> list[str]:
    """An empty file counts for nothing, so filling it would hide AGENTS.md."""
    paths = {name: os.path.join(root, name) for name in names}
    return [
        name for name, path in paths.items() if os.path.lexists(path) and os.lstat(path).st_size
    ]


def _imports_shared(root: str, name: str) -> bool:
    shared = project_file.real_path(root, SHARED)
    if project_file.real_path(root, name) == shared:
        return True
    lines = blocks.unfenced_lines(project_file.read(root, name).text or "")
    imports = (one for line in lines for one in _IMPORT.findall(_CODE_SPAN.sub("", line[0])))
    return any(os.path.normpath(os.path.join(os.path.dirname(name), i)) == SHARED for i in imports)
