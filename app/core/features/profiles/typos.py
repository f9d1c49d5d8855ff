"""Telling a mistyped topic from a new one, before an agent is started on it."""

import contextlib
import re
from collections.abc import Iterable
from itertools import takewhile
from operator import eq

from ...index.workspace import Workspace
from ...model.labels import folded
from ...system.errors import KtwError
from ..handoffs.store import HandoffStore
from .controller import ProfileController
from .settings import load_settings

# In a shorter word, one other letter makes another word: cart and card, auth and oauth.
_SHORTEST_WORD = 5


def topic_meant(controller: ProfileController, workspace: Workspace, name: str) -> str:
    """The known topic that `name` is a slip of. Empty if it is known itself, or like none."""
    with controller.store.reading() as stored:
        if stored.has(name):
            return ""
        known = [topic.name for topic in stored.topics()[0]]
    settings = load_settings(controller.root)
    for table in (settings.user, settings.team, *(one for _, one in settings.members)):
        known += table.topics
    # An agent can start where the index cannot be built.
    with contextlib.suppress(KtwError):
        known += [topic.name for topic in workspace.index.topics()]
        known += [one.topic for one in HandoffStore(workspace).chains.handoffs.values()]
    return closest(name, known)


def closest(name: str, known: Iterable[str]) -> str:
    names = {folded(one): one for one in known}
    if (typed := folded(name)) in names:
        return ""
    return next((one for key, one in sorted(names.items()) if _is_slip(typed, key)), "")


def _is_slip(typed: str, known: str) -> bool:
    """Names that differ in a number or a short word are a series, as scripts make them."""
    ours, theirs = (re.findall(r"\d+|[^\W\d_]+", one) for one in (typed, known))
    if ours and "".join(ours) == "".join(theirs):
        return [*filter(str.isdigit, ours)] == [*filter(str.isdigit, theirs)]
    if len(ours) != len(theirs):
        return False
    differing = [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]]
    return len(differing) == 1 and _is_one_key_off(*differing[0])


def _is_one_key_off(typed: str, known: str) -> bool:
    if typed.isdigit() or known.isdigit():
        return False
    start = len([*takewhile(bool, map(eq, typed, known))])
    ours, theirs = typed[start:], known[start:]
    is_swap = len(ours) > 1 and ours[1::-1] + ours[2:] == theirs
    is_edit = ours[1:] == theirs[1:] or ours[1:] == theirs or ours == theirs[1:]
    return len(known) >= _SHORTEST_WORD - is_swap and (is_swap or is_edit)
