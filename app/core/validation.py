"""pydantic's complaints as one line."""

from pydantic import ValidationError


def faults_of(error: ValidationError, *, unknown_key: str = "unknown key") -> str:
    faults = []
    for fault in error.errors():
        is_unknown = fault["type"] == "extra_forbidden"
        message = unknown_key if is_unknown else fault["msg"].removeprefix("Value error, ")
        faults.append(": ".join(filter(None, [".".join(map(str, fault["loc"])), message])))
    return "; ".join(faults)
