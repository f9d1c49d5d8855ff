"""The user's answers to whether a conversation may be sent to a model, for its handoff."""

from ...agents.table import AGENT_IDS
from ...system.errors import NotFound, Refused
from . import permissions
from .controller import ProfileController
from .permissions import Caller
from .stored_topic import SavedConsent, UnsentConversation


def send(
    controller: ProfileController,
    caller: Caller,
    name: str,
    provider: str = "",
    *,
    remember: bool = False,
    shown: UnsentConversation | None = None,
) -> str:
    """Sends the last conversation that ended; with `shown`, only if it is still that one."""
    from .extraction import model_for

    with controller.auditing(name, "extract"):
        permissions.check_operator(controller.store.topic(name), caller)
        with controller.locations.lock(name, "handoff").held(wait=True):
            topic = controller.store.topic(name)
            if not topic.past:
                raise NotFound(f"no conversation of {name} has ended yet; stop its session first")
            if shown and not shown.is_same(topic.unsent):
                raise Refused(f"nothing was sent, as the conversation of {name} has changed")
            last = topic.past[-1]
            model = model_for(last, controller.settings(topic).usable(), provider)
            if remember:
                answer = SavedConsent(provider=model.choice.provider, recipient=model.recipient)
                with controller.store.writing() as stored:
                    stored.remember(last.framework, answer)
            return controller.handoffs.send(topic, model, "answer" if shown else "command")


def decline(
    controller: ProfileController, caller: Caller, name: str, *, remember: bool = False
) -> None:
    with controller.editing(caller, name, "extract") as (stored, topic):
        if (unsent := topic.unsent) is None:
            raise NotFound(f"no conversation of {name} is waiting to be sent")
        stored.put(
            topic.replace(unsent=unsent.replace(is_asking=False)).logged("handoff", "declined")
        )
        if remember:
            stored.remember(unsent.conversation.framework, SavedConsent())


def remember_for_all(
    controller: ProfileController, caller: Caller, answer: SavedConsent | None
) -> None:
    """None forgets the saved answers, so that the question is asked again."""
    with controller.user_only(caller, "", "consent"), controller.store.writing() as stored:
        for framework in AGENT_IDS:
            stored.remember(framework, answer)
