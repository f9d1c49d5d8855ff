"""Models behind an API. Each SDK takes a second or two to import, so only the one in use is."""

from collections.abc import Sequence
from typing import Any

from .model import Message, Model

_MAX_REPLY_TOKENS = 16_000
_NOT_A_REPLY = "the server's answer is not a reply of this API; check the base URL"


class Anthropic(Model):
    def ask(self, system: str, messages: Sequence[Message]) -> str:
        import anthropic

        _, name, base_url, key, timeout = self.choice
        turns: Any = [{"role": role, "content": text} for role, text in messages]
        try:
            with anthropic.Anthropic(api_key=key, base_url=base_url, timeout=timeout) as client:
                reply = client.messages.create(
                    model=name,
                    max_tokens=_MAX_REPLY_TOKENS,
                    system=system,
                    messages=turns,
                )
            return "".join(block.text for block in reply.content if block.type == "text")
        except anthropic.AnthropicError as error:
            raise self.failure(str(error)) from None
        except (AttributeError, TypeError, ValueError):
            raise self.failure(_NOT_A_REPLY) from None


class OpenAI(Model):
    """Through chat completions, which Gemini, Ollama and vLLM speak too."""

    def ask(self, system: str, messages: Sequence[Message]) -> str:
        import openai

        _, name, base_url, key, timeout = self.choice
        turns: Any = [
            {"role": role, "content": text} for role, text in [("system", system), *messages]
        ]
        try:
            with openai.OpenAI(api_key=key, base_url=base_url, timeout=timeout) as client:
                reply = client.chat.completions.create(model=name, messages=turns)
            return reply.choices[0].message.content or ""
        except openai.OpenAIError as error:
            raise self.failure(str(error)) from None
        except (AttributeError, TypeError, ValueError, IndexError):
            raise self.failure(_NOT_A_REPLY) from None
