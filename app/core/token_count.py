"""Counting tokens offline, in cl100k."""

import bpe_openai

# The library refuses a text of over 200,000 tokens.
_CHUNK_CHARACTERS = 40_000


def count_tokens(text: str) -> int:
    encoding = bpe_openai.get_encoding("cl100k_base")
    starts = range(0, len(text), _CHUNK_CHARACTERS)
    return sum(len(encoding.encode_ordinary(text[at : at + _CHUNK_CHARACTERS])) for at in starts)
