"""Expected failures. Each message is one line that names the cause and how to fix it."""

from collections.abc import Sequence
from typing import NamedTuple


class KtwError(Exception):
    """A failure that is shown to the user as a message, without a traceback."""


class NotFound(KtwError):
    """The thing asked for does not exist."""


class BadInput(KtwError):
    """Wrong use, or input that cannot be used."""


class Invalid(BadInput):
    """Data that cannot be parsed, or has the wrong shape. `reason` leaves out source and fix."""

    def __init__(self, source: object, reason: str, fix: str = "") -> None:
        message = f"{source}: {reason}" if source else reason
        super().__init__(f"{message}; {fix}" if fix else message)
        self.reason = reason


class ModelFailed(KtwError):
    """A model could not be reached, or gave an error instead of a reply."""


class Fault(NamedTuple):
    """One reason for a refusal, with the file or field that it is about."""

    path: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class Refused(KtwError):
    """A check failed, for each of these reasons."""

    def __init__(self, outcome: str, faults: Sequence[Fault] = ()) -> None:
        super().__init__(": ".join(filter(None, [outcome, "; ".join(map(str, faults))])))
        self.outcome, self.faults = outcome, faults


class NeedsConfirmation(Refused):
    """Allowed once the user has read the message and agreed."""
