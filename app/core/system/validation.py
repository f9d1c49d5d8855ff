"""pydantic's complaints as one line."""

from pydantic import ValidationError


def faults_of(error: ValidationError, *, unknown_key: str = "unknown key", at: str = "") -> str:
    if any(f["loc"] == ("format",) and f["type"] == "less_than_equal" for f in error.errors()):
        return "it was saved by a newer ktw; upgrade"
    faults = []
    for fault in error.errors():
        message = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            # The keys of the table `at` would mislead about a table within it.
            message = "unknown key" if at and len(fault["loc"]) > 1 else unknown_key
        path = ".".join(filter(None, [at, *map(str, fault["loc"])]))
        faults.append(": ".join(filter(None, [path, message])))
    return "; ".join(faults)
