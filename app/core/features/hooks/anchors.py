"""Whether an edit changes the lines that a record explains. They are known by their text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

_NEAR_BYTES = 2_000


def significant(text: str) -> list[str]:
    """Line ends, trailing space and blank lines do not count."""
    return list(filter(None, map(str.rstrip, text.removeprefix("\ufeff").split("\n"))))


def may_meet(data: bytes, lines: list[str], old_texts: Sequence[str]) -> bool:
    """False if the texts that an edit replaces are far from the lines. It spares decoding."""
    mark = max(lines, key=len).encode(errors="replace")
    if (at := data.find(mark)) < 0 or data.find(mark, at + 1) >= 0:
        return True
    for old in old_texts:
        reach = _NEAR_BYTES + 4 * (len(old) + sum(map(len, lines)))
        sought = max(map(str.strip, old.split("\n")), key=len).encode(errors="replace")
        if data.find(sought, max(at - reach, 0), at + reach) >= 0:
            return True
    return False


class EditedText:
    """A file before and after an edit."""

    def __init__(self, before: str, after: str) -> None:
        # Most edits leave most of a file alone, and that part is split into lines only once.
        start = before.rfind("\n", 0, _shared(before, after, at_end=False)) + 1
        tail = before[len(before) - _shared(before[start:], after[start:], at_end=True) :]
        tail = tail.partition("\n")[2]
        old, new = (significant(one[start : len(one) - len(tail)]) for one in (before, after))
        opening, closing = significant(before[:start]), significant(tail)
        self._old, self._new = opening + old + closing, opening + new + closing
        self._same_start = _shared(self._old, self._new, at_end=False)
        self._same_end = _shared(self._old, self._new, at_end=True)

    def changes(self, lines: list[str], head: int, place: int) -> bool:
        """`lines` once began at index `place`. `head` is the one that names a symbol, or -1.

        Moving them whole is no change.
        """
        if not (found := self._found(lines, head, place)):
            return False
        start, end = found
        if start >= len(self._old) - self._same_end and start >= self._same_start:
            return False
        if end == self._same_start and head >= 0 and self._new[end:]:
            return self._new[end:] != self._old[end:] and _is_inside(self._new[end], lines[head])
        if end <= self._same_start:
            return False
        before, after = (list(_places(one, self._old[start:end])) for one in (self._old, self._new))
        return len(after) < len(before)

    def _found(self, lines: list[str], head: int, place: int) -> tuple[int, int] | None:
        """Where they are now, nearest to where they were. Some may have been edited since."""
        old, size = self._old, len(lines)
        if old[place : place + size] == lines:
            return place, place + size
        if whole := list(_places(old, lines)):
            start = min(whole, key=lambda at: abs(at - place))
            return start, start + size
        for offset in sorted(range(size), key=lambda at: at != head):
            if old.count(lines[offset]) == 1 and is_telling(lines[offset]):
                at = old.index(lines[offset])
                ends = range(at + 1, min(at + 2 * size, len(old)) + 1)
                closing = (end for end in ends if old[end - 1] == lines[-1])
                usual = min(at - offset + size, len(old))
                end = min(closing, key=lambda one: abs(one - usual), default=usual)
                return max(at - offset, 0), end
        return None


def is_telling(text: str) -> bool:
    """A bracket or an `else:` may stand anywhere."""
    return sum(map(str.isalnum, text)) > 4


def _is_inside(line: str, head: str) -> bool:
    return len(line) - len(line.lstrip()) > len(head) - len(head.lstrip())


def _places(lines: list[str], sought: list[str]) -> Iterator[int]:
    at = -1
    for _ in range(lines.count(sought[0])):
        at = lines.index(sought[0], at + 1)
        if lines[at : at + len(sought)] == sought:
            yield at


def _shared(one: Sequence[str], other: Sequence[str], *, at_end: bool) -> int:
    """The length of their common start or end. Halving leaves the comparing to C."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        size = (low + high + 1) // 2
        part = slice(-size, -low or None) if at_end else slice(low, size)
        low, high = (size, high) if one[part] == other[part] else (low, size - 1)
    return low
