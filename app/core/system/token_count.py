"""Counting tokens offline, in cl100k."""

from functools import cache

import bpe_openai

# The library refuses a text of over 200,000 tokens.
_CHUNK_CHARACTERS = 40_000

# The library builds its tables anew for every call, which takes far longer than counting.
_encoding = cache(bpe_openai.get_encoding)


def count_tokens(text: str) -> int:
    encoding = _encoding("cl100k_base")
    starts = range(0, len(text), _CHUNK_CHARACTERS)
    return sum(len(encoding.encode_ordinary(text[at : at + _CHUNK_CHARACTERS])) for at in starts)
