"""Choosing the model that may read a conversation, and asking it for the handoff."""

import contextlib
import os
import shutil
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from ...agents.environment import inherited_environment
from ...agents.reports import Conversation
from ...agents.table import get_agent
from ...llm.calls import Consent, LoggedModel
from ...llm.model import Model, ModelChoice
from ...system.cancellation import Cancellation
from ...system.errors import BadInput
from ..handoffs.contract_files import usable_contract
from ..handoffs.extract import extract
from ..handoffs.kept_parts import KeptParts
from ..models import choosing
from ..models.agent_model import AgentModel
from ..models.providers import is_agent, providers_of
from .settings import ProfileSettings
from .stored_topic import SavedConsent

_POLL_SECONDS = 0.1
_CLEAN_UP_SECONDS = 0.5


def allowed_model(
    conversation: Conversation, settings: ProfileSettings, remembered: SavedConsent | None
) -> tuple[Model, Consent] | None:
    """The model that may be sent a transcript without asking. A key alone allows nothing."""
    if remembered and remembered.is_never:
        return None
    if choosing.user_settings().names_a_model:
        return model_for(conversation, settings), "config"
    if remembered:
        with contextlib.suppress(BadInput):
            model = model_for(conversation, settings, remembered.provider)
            if model.recipient == remembered.recipient:
                return model, "remembered"
    return None


def offered_models(conversation: Conversation, settings: ProfileSettings) -> list[Model]:
    """The session's own agent and its vendor's API, where they are available."""
    agent, models = get_agent(conversation.framework), []
    for provider in (agent.name, *(one for one in providers_of(agent.vendor) if not is_agent(one))):
        with contextlib.suppress(BadInput):
            models.append(model_for(conversation, settings, provider))
    return models


def model_for(conversation: Conversation, settings: ProfileSettings, provider: str = "") -> Model:
    """Without a provider: the user's `[model]`, or else the session's own agent."""
    own = get_agent(conversation.framework)
    wanted = choosing.user_settings({"provider": provider or None})
    if wanted.provider not in (None, own.name) or wanted.base_url:
        return choosing.open_model(wanted)
    if wanted.name and not wanted.provider:
        return choosing.open_model(choosing.for_transcript(wanted, own.vendor, os.environ))
    return _own_agent(conversation, settings, wanted)


def _own_agent(
    conversation: Conversation, settings: ProfileSettings, wanted: choosing.ModelSettings
) -> Model:
    """Started as the session was: by the same command, and with the login of the same home."""
    agent = get_agent(conversation.framework)
    program, *arguments = settings.command(agent.id)
    if not (path := shutil.which(program)):
        raise BadInput(f"{program} is not installed; install it with `{agent.install}`")
    environment = inherited_environment()
    home = agent.home_of(conversation.transcript)
    if (
        home
        and agent.home_variable
        and os.path.realpath(home) != os.path.realpath(agent.home_in(environment))
    ):
        environment.pop(agent.home_variable, None)
        # Claude Code looks for its login elsewhere once this is set, even to the usual folder.
        if home != agent.home_in(environment):
            environment[agent.home_variable] = home
    choice = ModelChoice(agent.name, wanted.name or "", None, "", wanted.timeout)
    return AgentModel(choice, [os.path.abspath(path), *arguments], environment)


def extract_payload(
    turns: list[str], root: str, model: LoggedModel, kept: KeptParts, check: Callable[[], None]
) -> dict[str, Any]:
    """Once `check` raises, the request or the agent under way is ended and no other is begun."""
    contract, cancellation = usable_contract(root), Cancellation()
    result: Future[dict[str, Any]] = Future()

    def ask() -> None:
        cancellation.attach()
        try:
            found = extract(turns, contract, model, progress=lambda _: check(), kept=kept)
            result.set_result(found.payload)
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=ask, name="ktw-extraction", daemon=True).start()
    try:
        while not wait([result], _POLL_SECONDS).done:
            check()
    finally:
        cancellation.cancel()
        wait([result], _CLEAN_UP_SECONDS)
    return result.result()
