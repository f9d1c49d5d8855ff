"""The stand-in's screen and keys, whichever agent it stands for."""

import os
import sys
import textwrap
import tty
from collections.abc import Sequence

from .claude import ClaudeStandIn
from .codex import CodexStandIn
from .gemini import GeminiStandIn
from .reporting import ASKING, BUSY, IDLE, flag_value

_WIDTH = 78
_DRAFT_LENGTH = 300
_PASTES_ON, _PASTE_START, _PASTE_END = "\x1b[?2004h", "\x1b[200~", "\x1b[201~"
_SHIFT_ENTER = "\x1b[13;2u"
_NO_MODEL = "this is the demo's stand-in agent, which has no model; try this outside the demo"

STAND_INS: dict[str, type[ClaudeStandIn | CodexStandIn | GeminiStandIn]] = {
    "claude": ClaudeStandIn,
    "codex": CodexStandIn,
    "gemini": GeminiStandIn,
}


def ruled_out(brief: str) -> list[str]:
    section = brief.partition("\n## Ruled out")[2].partition("\n\n")[0]
    return [line for line in section.split("\n") if line.startswith("- ")]


class Terminal:
    """The stand-in's screen and keys. A prompt makes it busy, until Esc, or ask permission."""

    tasks = 0

    def __init__(self, kind: str, flags: Sequence[str]) -> None:
        self.agent = STAND_INS[kind](flags)
        named = (one.partition("=")[2] for one in flags if one.startswith("--prompt-interactive="))
        self._first_prompt = flag_value(flags, "--") or next(named, None)
        self.state, self.draft, self.history = IDLE, "", list[str]()

    def lines(self) -> list[str]:
        dead_ends = ruled_out(self.agent.system)
        told = ["Its brief says that these were ruled out:"] * bool(dead_ends) + dead_ends
        hint = "Any prompt makes it busy, until Esc; 'ask' makes it ask for permission."
        text = [*told, *self.history[-2:], "It only pretends to work." if self.is_busy else hint]
        return [
            f"\x1b[1mStand-in agent on {self.agent.model}: no model, no cost\x1b[0m",
            *(textwrap.shorten(line, _WIDTH, placeholder="…") for line in text),
            *self.box(),
        ]

    @property
    def is_busy(self) -> bool:
        return self.state == BUSY

    def box(self) -> list[str]:
        if self.state == ASKING:
            return list(self.agent.PERMISSION)
        return self.agent.box(
            self.draft[-_DRAFT_LENGTH:].replace("\n", "\r\n  "), self.state, self.tasks
        )

    def submit(self, prompt: str) -> None:
        if prompt.strip():
            self.history.append(f"> {prompt.strip()}")
            self.agent.answer(prompt, "A stand-in only pretends to work.")
            self.state = ASKING if prompt.strip() == "ask" else BUSY

    def interrupt(self) -> None:
        self.state, self.draft = IDLE, ""

    def run(self) -> None:
        tty.setraw(0)
        print(_PASTES_ON, end="")
        self.agent.begin()
        if self._first_prompt:
            self.submit(self._first_prompt)
        while True:
            self.agent.report(self.state)
            print("\x1b[H\x1b[2J" + "\r\n".join(self.lines()), end="", flush=True)
            if not (keys := _read_keys()):
                return
            if keys.startswith(_PASTE_START):
                pasted, _, keys = keys.removeprefix(_PASTE_START).partition(_PASTE_END)
                self.draft += pasted
            keys = keys.replace(_SHIFT_ENTER, "\n")
            # Arrow keys and the like.
            for key in "" if keys.startswith(("\x1b[", "\x1bO")) else keys:
                self._press(key)

    def _press(self, key: str) -> None:
        if key == "\r" and self.state == ASKING:
            self.state = BUSY
        elif key == "\r":
            prompt, self.draft = self.draft, ""
            self.submit(prompt)
        elif key in "\x1b\x03":
            self.interrupt()
        elif key in "\x7f\b":
            self.draft = self.draft[:-1]
        elif key.isprintable() or key == "\n":
            self.draft += key


def _read_keys() -> str:
    """A paste is read to its end."""
    keys = b""
    while more := os.read(0, 4096):
        keys += more
        if not keys.startswith(_PASTE_START.encode()) or _PASTE_END.encode() in keys:
            break
    return keys.decode(errors="replace")


def main() -> None:
    _, kind, *flags = sys.argv
    if kind not in STAND_INS or STAND_INS[kind].TERMINAL_FLAG not in flags:
        sys.exit(_NO_MODEL)
    Terminal(kind, flags).run()
