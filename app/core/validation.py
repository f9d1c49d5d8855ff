"""pydantic's complaints as one line."""

from pydantic import ValidationError


def faults_of(error: ValidationError, *, unknown_key: str = "unknown key", at: str = "") -> str:
    if any(f["loc"] == ("format",) and f["type"] == "less_than_equal" for f in error.errors()):
        return "it was saved by a newer ktw; upgrade"
    faults = []
    for fault in error.errors():
        is_unknown = fault["type"] == "extra_forbidden"
        message = unknown_key if is_unknown else fault["msg"].removeprefix("Value error, ")
        path = ".".join(filter(None, [at, *map(str, fault["loc"])]))
        faults.append(": ".join(filter(None, [path, message])))
    return "; ".join(faults)
