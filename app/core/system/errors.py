"""Expected failures. Each message is one line that names the cause and the cure."""

from collections.abc import Sequence
from typing import NamedTuple


class KtwError(Exception):
    pass


class NotFound(KtwError):
    """The thing asked for does not exist."""


class BadInput(KtwError):
    """Wrong use, or input that cannot be used."""


class ModelFailed(KtwError):
    """A model could not be reached, or gave an error instead of a reply."""


class Fault(NamedTuple):
    path: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class Refused(KtwError):
    """A check said no, for each of these reasons."""

    def __init__(self, outcome: str, faults: Sequence[Fault] = ()) -> None:
        super().__init__(": ".join(filter(None, [outcome, "; ".join(map(str, faults))])))
        self.outcome, self.faults = outcome, faults


class NeedsConfirmation(Refused):
    """Allowed once the user has read the message and agreed."""
