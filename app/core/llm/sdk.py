"""Models behind an API. Each SDK takes a second or two to import, so only the one in use is."""

import contextlib
import importlib
import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..model.usage import Usage
from ..system.cancellation import on_cancel
from .model import CallFailed, Message, Model, ModelChoice, ModelReply
from .vendors import APIS, OPENAI, host_of

if TYPE_CHECKING:
    from httpx2 import Client

_MAX_REPLY_TOKENS = 16_000
_RETRY_PAUSES = (0.5, 1.0)
_SMALLEST_CONTEXT = 2_000
# Another tokeniser may need this share of the tokens that ours counts, or more.
_LEAST_SHARE = 0.6
_NOT_A_REPLY = "the server's answer is not a reply of this API; check the base URL"
# The vendors' stop reasons, and those of other servers that speak their APIs.
_CUT = (
    *("max_tokens", "length", "model_context_window_exceeded", "model_length", "pause_turn"),
    *("abort", "error", "insufficient_system_resource"),
)
_REFUSED = ("refusal", "content_filter", "safety", "recitation", "prohibited_content")


class _Api(Model):
    """A model behind an SDK. One time-out covers all retries, so the SDK's own are off."""

    def __init__(self, choice: ModelChoice) -> None:
        self._api, host = APIS[choice.provider], host_of(choice.base_url)
        super().__init__(choice, self._api.name, "" if host == self._api.host else host)

    def _request(
        self, client: "Client", options: dict[str, Any], system: str, messages: Sequence[Message]
    ) -> ModelReply:
        raise NotImplementedError

    def _send(self, system: str, messages: Sequence[Message]) -> ModelReply:
        sdk = importlib.import_module(self.choice.provider)
        deadline, pauses = time.monotonic() + self.choice.timeout, iter(_RETRY_PAUSES)
        while True:
            try:
                return self._try(system, messages, deadline)
            except sdk.APIError as error:
                if isinstance(error, sdk.APITimeoutError) or time.monotonic() >= deadline:
                    cause = f"no answer within {self.choice.timeout:g} seconds"
                    raise self.failure(cause) from None
                pause = _pause_after(error, next(pauses, None))
                if pause is None or time.monotonic() + pause >= deadline:
                    raise self._explained(error) from None
                time.sleep(pause)
            except (AttributeError, TypeError, ValueError, IndexError):
                raise self.failure(_NOT_A_REPLY) from None

    def _try(self, system: str, messages: Sequence[Message], deadline: float) -> ModelReply:
        import httpx2

        from . import transport

        try:
            client = transport.open_client(self.choice)
        except (ImportError, ValueError, OSError, httpx2.InvalidURL) as error:
            fix = "check ALL_PROXY, HTTPS_PROXY, NO_PROXY and SSL_CERT_FILE"
            raise self.failure(f"no connection can be set up; {fix}: {error}") from None
        seconds = max(deadline - time.monotonic(), 0.001)
        options = {
            "api_key": self.choice.key or transport.NO_KEY,
            "base_url": self.choice.base_url or self._own_url,
            "timeout": seconds,
            "max_retries": 0,
        }
        # The client's own time-out is for each read, which a slow stream of bytes never reaches.
        timer = threading.Timer(seconds, client.close)
        timer.daemon = True
        timer.start()
        try:
            with client, on_cancel(client.close):
                return self._request(client, options, system, messages)
        except (transport.Redirected, httpx2.InvalidURL) as error:
            raise self.failure(str(error)) from None
        finally:
            timer.cancel()

    @property
    def _own_url(self) -> str:
        """Passed explicitly, as the SDKs treat an empty variable as a URL."""
        return f"https://{self._api.host}{'/v1' * (self._api is OPENAI)}"

    def _explained(self, error: Exception) -> CallFailed:
        status = getattr(error, "status_code", None)
        if getattr(error, "code", None) in ("content_filter", "content_policy_violation"):
            return self.unfinished("refused", str(error), None)
        if status in (401, 403) and self.choice.is_third_party and not self.choice.key:
            variable = self._api.url_variable
            fix = f"name its key's variable with --key-env or key_env, or put the URL in {variable}"
            return self.failure(f"{self.recipient} was sent no key; {fix}: {error}")
        cause = None if status else error.__cause__
        return self.failure(f"{str(error).rstrip('.')}: {cause}" if cause else str(error))

    def _check_stop(self, reason: object, usage: Usage | None) -> None:
        if str(reason).lower().startswith(_REFUSED):
            raise self.unfinished("refused", f"stop reason {reason}", usage)
        if str(reason).lower() in _CUT:
            raise self.unfinished("cut", f"stop reason {reason}", usage)


def _pause_after(error: Any, usual: float | None) -> float | None:
    """None unless the server is busy or was not reached: a request that arrived may be paid for."""
    import httpx2

    status = getattr(error, "status_code", 0)
    is_temporary = (
        status == 429 or status >= 500 or isinstance(error.__cause__, httpx2.ConnectError)
    )
    if usual is None or not is_temporary:
        return None
    with contextlib.suppress(AttributeError, KeyError, ValueError):
        return max(usual, float(error.response.headers["retry-after"]))
    return usual


class AnthropicModel(_Api):
    """A model behind Anthropic's Messages API."""

    def _request(
        self, client: "Client", options: dict[str, Any], system: str, messages: Sequence[Message]
    ) -> ModelReply:
        import anthropic

        turns: Any = [{"role": role, "content": text} for role, text in messages]
        reply = anthropic.Anthropic(http_client=client, **options).messages.create(
            model=self.choice.name,
            max_tokens=self.choice.max_tokens or _MAX_REPLY_TOKENS,
            system=system,
            messages=turns,
        )
        usage = _anthropic_usage(reply.usage) if reply.usage else None
        self._check_stop(reply.stop_reason, usage)
        return ModelReply(
            "".join(block.text for block in reply.content if block.type == "text"), usage
        )


class OpenAIModel(_Api):
    """A model behind OpenAI's chat completions API, which Gemini, Ollama and vLLM also offer."""

    def _request(
        self, client: "Client", options: dict[str, Any], system: str, messages: Sequence[Message]
    ) -> ModelReply:
        import openai

        turns: Any = [
            {"role": role, "content": text} for role, text in [("system", system), *messages]
        ]
        # OpenAI refuses the older name for its newer models; other servers may know no other.
        is_openai = host_of(options["base_url"]) == OPENAI.host
        limit_name = "max_completion_tokens" if is_openai else "max_tokens"
        limit: Any = {limit_name: self.choice.max_tokens} if self.choice.max_tokens else {}
        reply = openai.OpenAI(http_client=client, **options).chat.completions.create(
            model=self.choice.name, messages=turns, **limit
        )
        usage, first = _openai_usage(reply.usage) if reply.usage else None, reply.choices[0]
        self._check_stop(first.finish_reason, usage)
        if first.message.refusal:
            raise self.unfinished("refused", first.message.refusal, usage)
        if usage and not is_openai:
            self._check_all_read(usage, "".join(turn["content"] for turn in turns))
        return ModelReply(first.message.content or "", usage)

    def _check_all_read(self, usage: Usage, sent: str) -> None:
        """Some local servers drop what does not fit their context, and only their count tells."""
        from ..system.token_count import count_tokens

        if (read := sum(usage[:3])) < _SMALLEST_CONTEXT:
            return
        # Newer tokenisers need far fewer tokens for other scripts, so only ASCII is counted.
        if read < (whole := count_tokens(sent.encode("ascii", "ignore").decode())) * _LEAST_SHARE:
            fix = "give it a larger context, or `ktw handoff extract` a lower --part-size"
            cause = f"the server read only {read:,} tokens of about {whole:,}; {fix}"
            raise self.failure(cause, usage)


def _anthropic_usage(usage: Any) -> Usage:
    cached = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    return Usage(usage.input_tokens or 0, *cached, usage.output_tokens or 0)


def _openai_usage(usage: Any) -> Usage:
    """Its count of the prompt includes what was read from the cache, and written to it."""
    details = usage.prompt_tokens_details
    read, written = (getattr(details, n, 0) or 0 for n in ("cached_tokens", "cache_write_tokens"))
    fresh = max((usage.prompt_tokens or 0) - read - written, 0)
    return Usage(fresh, read, written, usage.completion_tokens or 0)
