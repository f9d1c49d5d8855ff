"""Model-labelled texts for measuring the masker both ways.

The secrets are made up, and are put together when this runs, so that no scanner takes one for real.
In the two tables «…» is the secret, ‹a36› is 36 random characters of an alphabet below, and ¦ is
nothing. A line that starts with `! ` is a known error of the masker.
"""

import random
import re
import string
from pathlib import Path

_ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "h": "0123456789abcdef",
    "u": string.ascii_uppercase + "234567",
    "d": string.digits,
    "b": string.ascii_letters + string.digits + "+/",
    "w": string.ascii_letters + string.digits + "-_",
}
_CONTROLS = {"␛": "\x1b", "␈": "\b", "␇": "\a", "⏎": "\n", "␍": "\r", "⒞": "\x9b", "␣": "\u200b"}


def _lines(table: str, with_known_errors: bool) -> list[str]:
    lines = Path(__file__).with_name(f"masking_{table}.txt").read_text("utf-8").split("\n")[:-1]
    return [one.removeprefix("! ") for one in lines if with_known_errors or one[:2] != "! "]


def _assembled(line: str, chance: random.Random) -> str:
    def drawn(asked: re.Match[str]) -> str:
        return "".join(chance.choices(_ALPHABETS[asked[1]], k=int(asked[2])))

    text = re.sub(r"‹(\w)(\d+)›", drawn, line)
    return text.replace("¦", "").translate(str.maketrans(_CONTROLS))


def secrets(seed: int = 0, *, with_known_errors: bool = True) -> list[tuple[str, str]]:
    """Each text, and the secret in it."""
    chance = random.Random(seed)
    parts = (
        re.split("[«»]", _assembled(one, chance)) for one in _lines("secrets", with_known_errors)
    )
    return [("".join(one), one[1]) for one in parts]


def harmless(seed: int = 0, *, with_known_errors: bool = True) -> list[str]:
    chance = random.Random(seed)
    return [_assembled(one, chance) for one in _lines("harmless", with_known_errors)]
