"""The hunks of one file's diff: where a line was before, and whether it was only reformatted."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

_MAX_PARTS = 6
_HEADER = re.compile(r"^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@.*\n", re.M)
_COMMENT_MARK = re.compile(r"\s*(?://[/!]?|#|/\*\*?|\*/?|--)(?:\s|$)")
_WRAPPING = re.compile(r"(?:[=>:]|\b(?:return|import|if|elif|while|assert|with|in|and|or))\s+\($")
_OPEN_END = re.compile(r"(?:[=+\\]|=>|&&|\|\|)\s*$")
_CONTINUED = re.compile(r"\s*(?:[.?+]|:\s|&&|\|\|)")
_HEX_NUMBER = re.compile(r"\b0[xX][\da-fA-F_]+")
_LONE_PARAMETER = re.compile(r"\((\w+)\)=>")


class LineEdit(NamedTuple):
    """Lines that were replaced by others. Each side has the number of its first line."""

    old_first: int
    old: list[str]
    new_first: int
    new: list[str]


class Hunk(NamedTuple):
    """Edits that lie close together."""

    whole: LineEdit
    """With the unchanged lines around and between them."""
    edits: list[LineEdit]


def parse_hunks(patch: str) -> list[Hunk]:
    parts = _HEADER.split(patch)[1:]
    hunks = []
    for at in range(0, len(parts), 5):
        old_at, old_count, new_at, new_count, body = parts[at : at + 5]
        # An empty side is given by the line before it.
        old_first, new_first = int(old_at) + (old_count == ",0"), int(new_at) + (new_count == ",0")
        whole = LineEdit(old_first, [], new_first, [])
        body = body.partition("\ndiff --git ")[0].rstrip("\n")
        rows = [row or " " for row in body.split("\n") if row[:1] != "\\"]
        edits = []
        for is_same, group in groupby(rows, key=lambda row: row[0] == " "):
            run = list(group)
            old, new = ([row[1:] for row in run if row[0] != other] for other in "+-")
            if not is_same:
                firsts = whole.old_first + len(whole.old), whole.new_first + len(whole.new)
                edits.append(LineEdit(firsts[0], old, firsts[1], new))
            whole.old.extend(old)
            whole.new.extend(new)
        hunks.append(Hunk(whole, edits))
    return hunks


def edit_at(hunks: Sequence[Hunk], line: int) -> LineEdit | None:
    """The edit that wrote this line of the new side."""
    edits = (edit for hunk in hunks for edit in hunk.edits)
    return next((one for one in edits if 0 <= line - one.new_first < len(one.new)), None)


def line_before(hunks: Sequence[Hunk], line: int) -> int:
    """The line of the old side that corresponds to it, or that it was added below."""
    shift = 0
    for edit in (edit for hunk in hunks for edit in hunk.edits if edit.new_first <= line):
        if (offset := line - edit.new_first) < len(edit.new):
            return max(edit.old_first + _most_alike(edit, offset), 1)
        shift += len(edit.old) - len(edit.new)
    return line + shift


def _most_alike(edit: LineEdit, offset: int) -> int:
    words = set(re.findall(r"\w+", edit.new[offset]))

    def likeness(at: int) -> tuple[float, int]:
        others = set(re.findall(r"\w+", edit.old[at]))
        return len(words & others) / (len(words | others) or 1), -abs(at - offset)

    return max(range(len(edit.old)), key=likeness, default=-1)


def reformatted(hunks: Sequence[Hunk], lines: Sequence[int]) -> dict[int, list[int]]:
    """Those of the sorted new lines that were only reformatted, each with its old lines."""

    def is_asked(edit: LineEdit) -> bool:
        end = edit.new_first + len(edit.new)
        return bisect_left(lines, edit.new_first) < bisect_left(lines, end)

    found: dict[int, list[int]] = {}
    for whole, edits in hunks:
        if is_asked(whole):
            found |= _aligned(whole) or {
                new: old
                for edit in filter(is_asked, edits)
                for new, old in (_aligned(edit) or _partly_aligned(edit)).items()
            }
    return {line: found[line] for line in lines if line in found}


def is_reformatting(hunks: Sequence[Hunk]) -> bool:
    def is_same(edit: LineEdit) -> bool:
        if _aligned(edit) or not "".join([*edit.old, *edit.new]).strip():
            return True
        back = LineEdit(edit.new_first, edit.new, edit.old_first, edit.old)
        return is_kept(edit) and is_kept(back) and _letters(edit.old) == _letters(edit.new)

    def is_kept(edit: LineEdit) -> bool:
        found = _partly_aligned(edit)
        return all(at in found for at, one in enumerate(edit.new, edit.new_first) if one.strip())

    return bool(hunks) and all(is_same(one.whole) or all(map(is_same, one.edits)) for one in hunks)


def _aligned(edit: LineEdit) -> dict[int, list[int]]:
    """Empty unless the two sides are the same but for their layout."""
    sides = [edit.old, edit.new]
    if all(_COMMENT_MARK.match(line) for side in sides for line in side):
        sides = [list(map(_uncommented, side)) for side in sides]
    for unwrap in (False, True):
        old, new = (_bare(_unwrapped(side) if unwrap else side) for side in sides)
        if old and "".join(old) == "".join(new):
            ends, found, start = list(accumulate(map(len, old))), {}, 0
            for at, text in enumerate(new):
                first = min(bisect_right(ends, start), len(old) - 1)
                last = max(first, bisect_left(ends, start := start + len(text)))
                sources = [one for one in range(first, last + 1) if old[one]] or [first]
                found[edit.new_first + at] = [edit.old_first + one for one in sources]
            return found
    return {}


def _uncommented(line: str) -> str:
    return _COMMENT_MARK.sub("", line, count=1).rstrip().removesuffix("*/")


def _partly_aligned(edit: LineEdit) -> dict[int, list[int]]:
    """Among real changes, the comments and statements that were only reformatted."""
    found = dict(_alike(edit))
    old = {key: run for key, *run in _sequences(edit.old)}
    done = 0
    for key, start, end in _sequences(edit.new):
        if start >= done and key in old:
            first, last = old[key]
            was, now = edit.old[first:last], edit.new[start:end]
            if same := _aligned(LineEdit(edit.old_first + first, was, edit.new_first + start, now)):
                found |= same
                done = end
    return found


def _sequences(lines: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """A few parts in a row, as a formatter may split or join them: their letters and slice."""
    parts = [(_letters(lines[start:end]), start, end) for start, end in _parts(lines)]
    for at, (letters, start, _) in enumerate(parts):
        key = ""
        for more, _, end in parts[at : at + _MAX_PARTS] if letters.strip("{}") else ():
            key += more
            yield key, start, end


def _parts(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The slice of each comment, and of each statement up to where its brackets close."""
    start = depth = quotes = 0
    for end, (line, then) in enumerate(_with_next(lines), 1):
        quotes += line.count('"""')
        if _COMMENT_MARK.match(line) and not depth:
            goes_on = bool(_COMMENT_MARK.match(then))
        else:
            depth = max(depth + sum(map(line.count, "([")) - sum(map(line.count, ")]")), 0)
            goes_on = bool(depth or _OPEN_END.search(line[-20:]) or _CONTINUED.match(then))
        if not (goes_on or quotes % 2) or end == len(lines):
            yield start, end
            start = end


def _letters(lines: Sequence[str]) -> str:
    return re.sub(r"[^\w{}]+", "", _lower_numbers(" ".join(lines)))


def _lower_numbers(text: str) -> str:
    return _HEX_NUMBER.sub(lambda number: number[0].lower(), text)


def _alike(edit: LineEdit) -> Iterator[tuple[int, list[int]]]:
    """Among real changes, the lines that only got other quotes or a comma."""
    old = {text: at for at, line in enumerate(edit.old) if (text := _squeezed(line).rstrip(",;"))}
    for at, line in enumerate(edit.new):
        if (text := _squeezed(line).rstrip(",;")) in old and any(map(str.isalnum, text)):
            yield edit.new_first + at, [edit.old_first + old[text]]


def _squeezed(line: str) -> str:
    """A backslash goes only where it continues the line or escapes a quote."""
    text = "".join(_lower_numbers(line).split()).removesuffix("\\")
    text = text.replace("'", '"').replace('\\"', '"')
    return _LONE_PARAMETER.sub(r"\1=>", text) if ")=>" in text else text


def _bare(lines: Sequence[str]) -> list[str]:
    """Without white space, closing semicolons, and commas that end a list."""
    bare, following = [], ")"
    for text in map(_squeezed, reversed(lines)):
        ends_list = following[0] in ")]}>"
        bare.append(text.removesuffix(";").removesuffix("," * ends_list))
        following = text or following
    return bare[::-1]


def _unwrapped(lines: Sequence[str]) -> list[str]:
    """Without the brackets that a formatter puts around what it spreads over several lines."""
    found: list[str] = []
    depths: list[int] = []
    for line in lines:
        text = line.strip()
        depth = len(line) - len(line.lstrip())
        if depths and depths[-1] == depth and text.startswith(")"):
            depths.pop()
            text = text[1:]
        if _WRAPPING.search(text[-40:]):
            depths.append(depth)
            text = text[:-1]
        found.append(text)
    return [one.removesuffix(",") if not then else one for one, then in _with_next(found)]


def _with_next(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    return zip(lines, [*lines[1:], ""], strict=False)
