"""Prompts: built in and versioned, or from the user's own file."""

import re
from pathlib import Path
from typing import NamedTuple

from ....system.errors import BadInput
from ..reading import read_text

# A prompt that has been released is never edited: a change is a new file.
_BUILT_IN = {
    "system": "system-v1",
    "plain": "plain-v1",
    "tuned": "tuned-v1",
    "verbose-fixed": "verbose-fixed-v1",
    "judge": "judge-v1",
    "reminder": "reminder-v1",
}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_OPTIONAL = "evidence"
_MAX_CHARACTERS = 100_000


class PromptTemplate(NamedTuple):
    """A prompt with `{placeholders}`, and the name under which its hash is recorded."""

    name: str
    text: str

    def fill(self, **values: str) -> str:
        """In one pass, so that braces in a value stay as they are."""
        return _PLACEHOLDER.sub(lambda match: values[match[1]], self.text).strip()


def load_prompt(role: str, own: Path | None = None) -> PromptTemplate:
    """The user's file takes the placeholders of the prompt that it replaces."""
    name = _BUILT_IN[role]
    built_in = read_text(Path(__file__).with_name("prompts") / f"{name}.md").strip()
    if own is None:
        return PromptTemplate(name, built_in)
    text = read_text(own).strip()
    if len(text) > _MAX_CHARACTERS:
        raise BadInput(f"{own} is over {_MAX_CHARACTERS:,} characters; shorten it")
    known, used = _PLACEHOLDER.findall(built_in), _PLACEHOLDER.findall(text)
    if unknown := [one for one in used if one not in known]:
        listed = ", ".join(f"{{{one}}}" for one in known)
        raise BadInput(f"{own}: {{{unknown[0]}}} is not a placeholder; use {listed}")
    if missing := [one for one in known if one not in used and one != _OPTIONAL]:
        raise BadInput(f"{own} has no {{{missing[0]}}}; write it where that text belongs")
    return PromptTemplate(f"{role} ({own.name})", text)
