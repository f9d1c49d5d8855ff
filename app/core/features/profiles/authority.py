"""Who may change a topic. It guards against accidents, and is no sandbox."""

import contextlib
import os
import pwd
import sys
from typing import NamedTuple

from ...system.errors import Refused
from .locations import MANAGED_VARIABLE
from .records import TopicRecord


class Caller(NamedTuple):
    user: int
    has_terminal: bool
    said_yes: bool = False
    is_managed: bool = False


def current_caller(*, said_yes: bool = False, has_terminal: bool | None = None) -> Caller:
    if has_terminal is None:
        has_terminal = sys.stdin is not None and sys.stdin.isatty()
    return Caller(os.getuid(), has_terminal, said_yes, MANAGED_VARIABLE in os.environ)


def user_name(user: int) -> str:
    with contextlib.suppress(KeyError, OverflowError):
        return pwd.getpwuid(user).pw_name
    return f"user {user}"


def check_not_managed(caller: Caller) -> None:
    if caller.is_managed:
        raise Refused(
            "a managed agent session may only propose; use `ktw profile propose`, and the "
            "operator confirms it"
        )


def check_operator(topic: TopicRecord, caller: Caller) -> None:
    """Enough for the verbs that act on a session."""
    check_not_managed(caller)
    for owner in (topic.operator, topic.session and topic.session.user):
        if owner not in (None, caller.user):
            raise Refused(f"{topic.name} belongs to its operator, {user_name(owner or 0)}")


def bound(topic: TopicRecord, caller: Caller) -> TopicRecord:
    if topic.operator == caller.user:
        return topic
    return topic.having(operator=caller.user).noting("bind", f"to {user_name(caller.user)}")


def admitted_to_write(topic: TopicRecord, caller: Caller) -> TopicRecord:
    check_operator(topic, caller)
    if not caller.has_terminal and topic.operator is None:
        raise Refused(
            f"{topic.name} has no operator, and there is no terminal; run `ktw profile bind` for "
            "it first, then write with --yes"
        )
    if not (caller.has_terminal or caller.said_yes):
        raise Refused("a write without a terminal needs --yes")
    return bound(topic, caller)
