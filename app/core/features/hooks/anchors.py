"""Whether an edit changes the lines that a record explains. They are known by their text."""

from __future__ import annotations


def significant(text: str) -> list[str]:
    """Line ends, trailing space and blank lines do not count."""
    return [line for line in map(str.rstrip, text.removeprefix("\ufeff").split("\n")) if line]


class EditedText:
    """A file before and after an edit."""

    def __init__(self, before: str, after: str) -> None:
        self._old, self._new = significant(before), significant(after)
        self._before, self._after = _joined(self._old), _joined(self._new)
        self._same_start = _shared(self._old, self._new)
        self._same_end = _shared(self._old[::-1], self._new[::-1])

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
        block = _joined(self._old[start:end])
        return end > self._same_start and self._after.count(block) < self._before.count(block)

    def _found(self, lines: list[str], head: int, place: int) -> tuple[int, int] | None:
        """Where they are now, nearest to where they were. Some may have been edited since."""
        old, size = self._old, len(lines)
        starts = [at for at, line in enumerate(old) if line == lines[0]]
        if whole := [at for at in starts if old[at : at + size] == lines]:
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


def _joined(lines: list[str]) -> str:
    return "".join(f"\n{line}\r" for line in lines)


def _shared(one: list[str], other: list[str]) -> int:
    differing = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))
