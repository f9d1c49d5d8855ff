"""The operator's answers to whether a conversation may go to a model, for its handoff."""

from ...agents.table import AGENT_IDS
from ...system.errors import NotFound, Refused
from . import authority
from .authority import Caller
from .desk import ProfileController
from .records import Remembered, Unsent


def send(
    desk: ProfileController,
    caller: Caller,
    name: str,
    provider: str = "",
    *,
    remember: bool = False,
    shown: Unsent | None = None,
) -> str:
    """Sends the last conversation that ended; with `shown`, only if it is still that one."""
    from .extraction import model_for

    with desk.auditing(name, "extract"):
        authority.check_operator(desk.store.topic(name), caller)
        with desk.locations.lock(name, "handoff").held(wait=True):
            topic = desk.store.topic(name)
            if not topic.past:
                raise NotFound(f"no conversation of {name} has ended yet; stop its session first")
            if shown and not shown.is_same(topic.unsent):
                raise Refused(f"nothing was sent, as the conversation of {name} has changed")
            last = topic.past[-1]
            model = model_for(last, desk.settings(topic).usable(), provider)
            if remember:
                answer = Remembered(provider=model.choice.provider, recipient=model.recipient)
                with desk.store.writing() as stored:
                    stored.remember(last.framework, answer)
            return desk.carryover.send(topic, model, "answer" if shown else "command")


def decline(desk: ProfileController, caller: Caller, name: str, *, remember: bool = False) -> None:
    with desk.auditing(name, "extract"), desk.store.writing() as stored:
        authority.check_operator(topic := stored.topic(name), caller)
        if (unsent := topic.unsent) is None:
            raise NotFound(f"no conversation of {name} waits to be sent")
        stored.put(
            topic.having(unsent=unsent.having(is_asking=False)).noting("handoff", "declined")
        )
        if remember:
            stored.remember(unsent.conversation.framework, Remembered())


def remember_for_all(desk: ProfileController, caller: Caller, answer: Remembered | None) -> None:
    """None takes back what was remembered, so that the question is asked again."""
    with desk.auditing("", "consent"):
        authority.check_not_managed(caller)
        with desk.store.writing() as stored:
            for framework in AGENT_IDS:
                stored.remember(framework, answer)
