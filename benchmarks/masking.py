"""`python -m benchmarks.masking [REPOSITORY ...]`: what the masker misses, and what it spoils."""

import sys
import time
from collections.abc import Callable

from ktw_tui.core.system import git
from ktw_tui.core.system.masking import MASK, Masker
from ktw_tui.core.system.masking.escapes import without_escapes
from ktw_tui.core.system.masking.first_release import as_first_masked

from . import masking_cases

_SEEDS = range(20)
_PIECE = 5


def leaks(text: str, secret: str, masked: str) -> bool:
    """Whether five characters in a row are left of the secret."""
    secret = without_escapes(secret)
    around = without_escapes(text).replace(secret, "")
    pieces = (secret[at : at + _PIECE] for at in range(len(secret) - _PIECE + 1))
    return MASK not in masked or any(one in masked and one not in around for one in pieces)


def _on_cases(name: str, mask: Callable[[str], str]) -> None:
    secrets = [one for seed in _SEEDS for one in masking_cases.secrets(seed)]
    harmless = [one for seed in _SEEDS for one in masking_cases.harmless(seed)]
    hidden = sum(not leaks(text, secret, mask(text)) for text, secret in secrets)
    kept = sum(mask(text) == text for text in harmless)
    print(f"{name}: {hidden:,} of {len(secrets):,} masked, {kept:,} of {len(harmless):,} unchanged")


def _on_commits(repository: str) -> None:
    messages = git.run(repository, "log", "-z", "--format=%h %B").split("\0")[:-1]
    masker, started = Masker(), time.process_time()
    for message in messages:
        masker.text(message, message.partition(" ")[0])
    seconds, size = time.process_time() - started, sum(map(len, messages))
    print(f"{repository}: {masker.count} in {len(messages):,} messages", end=" ")
    print(f"({size:,} characters, {seconds:.2f} s)", *masker.found, sep="\n  ")


if __name__ == "__main__":
    _on_cases("now", lambda text: Masker().text(text))
    _on_cases("first release", as_first_masked)
    for one in sys.argv[1:]:
        _on_commits(one)
