"""Who may change a topic. This guards against accidents, and is not a sandbox."""

import contextlib
import os
import pwd
from typing import NamedTuple

from ...system.errors import Refused
from .locations import MANAGED_VARIABLE
from .stored_topic import StoredTopic


class Caller(NamedTuple):
    """Who runs a command, and how."""

    user: int
    has_terminal: bool
    said_yes: bool = False
    is_managed: bool = False
    """It is an agent, such as one in a session that ktw started."""


def current_caller(*, has_terminal: bool, said_yes: bool = False) -> Caller:
    return Caller(os.getuid(), has_terminal, said_yes, MANAGED_VARIABLE in os.environ)


def user_name(user: int) -> str:
    with contextlib.suppress(KeyError, OverflowError):
        return pwd.getpwuid(user).pw_name
    return f"user {user}"


def check_not_managed(caller: Caller) -> None:
    if caller.is_managed:
        raise Refused(
            "an agent that ktw started may only propose changes; use `ktw profile propose`, and "
            "the user will confirm it"
        )


def check_operator(topic: StoredTopic, caller: Caller) -> None:
    """Enough to act on a session. Changing a pin needs `check_may_write`."""
    check_not_managed(caller)
    for owner in (topic.operator, topic.session and topic.session.user):
        if owner not in (None, caller.user):
            raise Refused(
                f"{topic.name} belongs to {user_name(owner or 0)}; `ktw profile bind --take-over` "
                "makes it yours"
            )


def with_operator(topic: StoredTopic, caller: Caller) -> StoredTopic:
    if topic.operator == caller.user:
        return topic
    return topic.replace(operator=caller.user).logged("bind", f"to {user_name(caller.user)}")


def check_may_write(topic: StoredTopic, caller: Caller) -> StoredTopic:
    """Returns the topic, with the caller as its operator."""
    check_operator(topic, caller)
    if not caller.has_terminal and topic.operator is None:
        raise Refused(
            f"{topic.name} has no owner yet, and there is no terminal; run `ktw profile bind` for "
            "it first, then repeat this with --yes"
        )
    if not (caller.has_terminal or caller.said_yes):
        raise Refused("changing a pin without a terminal needs --yes")
    return with_operator(topic, caller)
