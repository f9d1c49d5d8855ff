"""Making text safe to print or store, and shortening it."""

_CONTROLS = (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029)
_DIRECTION_OVERRIDES = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_UNDECODED_BYTES = range(0xDC80, 0xDD00)
_UNSAFE = dict.fromkeys((*_CONTROLS, *_DIRECTION_OVERRIDES, *_UNDECODED_BYTES), "\ufffd")
_LINE = _UNSAFE | {ord("\t"): " ", ord("\n"): " "}
_BLOCK = _UNSAFE | {ord("\t"): "\t", ord("\n"): "\n"}


def printable(text: str, *, multiline: bool = False) -> str:
    """Replace what a terminal would obey, one character for one, so that offsets still hold."""
    return text if text.isprintable() else text.translate(_BLOCK if multiline else _LINE)


def notification(text: str) -> str:
    """What makes a terminal show a desktop notification, if it can, and ring its bell."""
    # OSC 9 takes a text that begins with a digit for a command.
    return f"\x1b]9;ktw: {printable(text)}\x1b\\\a"


def encodable(text: str) -> str:
    """Arguments and file names may hold bytes that are not UTF-8, which nothing can store."""
    return text.encode(errors="replace").decode()


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def shorten(text: str, width: int) -> str:
    """Cut at a word boundary where there is one nearby."""
    if len(text) <= width:
        return text
    space = text.rfind(" ", width // 2, width)
    return text[: space if space > 0 else width - 1] + "…"
