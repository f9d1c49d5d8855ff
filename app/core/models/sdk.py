"""Models behind an API. Each SDK takes a second or two to import, so only the one in use is."""

import ssl
from collections.abc import Sequence
from functools import cache
from typing import Any

from ..leash import ended_by
from .model import Message, Model, Reply, Usage

_MAX_REPLY_TOKENS = 16_000
_NOT_A_REPLY = "the server's answer is not a reply of this API; check the base URL"


@cache
def _tls() -> ssl.SSLContext:
    """Each request has its own client, so that it can be ended; this is the slow part of one."""
    import httpx2

    return httpx2.create_ssl_context()


class Anthropic(Model):
    def reply(self, system: str, messages: Sequence[Message]) -> Reply:
        import anthropic

        _, name, base_url, key, timeout, max_tokens = self.choice
        turns: Any = [{"role": role, "content": text} for role, text in messages]
        try:
            client = anthropic.Anthropic(
                api_key=key,
                base_url=base_url,
                timeout=timeout,
                http_client=anthropic.DefaultHttpxClient(verify=_tls()),
            )
            with client, ended_by(client.close):
                reply = client.messages.create(
                    model=name,
                    max_tokens=max_tokens or _MAX_REPLY_TOKENS,
                    system=system,
                    messages=turns,
                )
            text = "".join(block.text for block in reply.content if block.type == "text")
            return Reply(text, _anthropic_usage(reply.usage) if reply.usage else None)
        except anthropic.AnthropicError as error:
            raise self.failure(str(error)) from None
        except (AttributeError, TypeError, ValueError):
            raise self.failure(_NOT_A_REPLY) from None


class OpenAI(Model):
    """Through chat completions, which Gemini, Ollama and vLLM speak too."""

    def reply(self, system: str, messages: Sequence[Message]) -> Reply:
        import openai

        _, name, base_url, key, timeout, max_tokens = self.choice
        turns: Any = [
            {"role": role, "content": text} for role, text in [("system", system), *messages]
        ]
        # OpenAI refuses the older name for its newer models; other servers may know no other.
        is_openai = not base_url or base_url.startswith("https://api.openai.com/")
        limit_name = "max_completion_tokens" if is_openai else "max_tokens"
        limit: Any = {limit_name: max_tokens} if max_tokens else {}
        try:
            client = openai.OpenAI(
                api_key=key,
                base_url=base_url,
                timeout=timeout,
                http_client=openai.DefaultHttpxClient(verify=_tls()),
            )
            with client, ended_by(client.close):
                reply = client.chat.completions.create(model=name, messages=turns, **limit)
            text = reply.choices[0].message.content or ""
            return Reply(text, _openai_usage(reply.usage) if reply.usage else None)
        except openai.OpenAIError as error:
            raise self.failure(str(error)) from None
        except (AttributeError, TypeError, ValueError, IndexError):
            raise self.failure(_NOT_A_REPLY) from None


def _anthropic_usage(usage: Any) -> Usage:
    cached = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    return Usage(usage.input_tokens or 0, *cached, usage.output_tokens or 0)


def _openai_usage(usage: Any) -> Usage:
    """Its count of the prompt includes what was read from the cache."""
    cached = getattr(usage.prompt_tokens_details, "cached_tokens", 0) or 0
    return Usage((usage.prompt_tokens or 0) - cached, cached, 0, usage.completion_tokens or 0)
