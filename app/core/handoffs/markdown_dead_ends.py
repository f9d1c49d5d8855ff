"""What a Markdown handoff rules out: the items and rows under a heading such as "Ruled out"."""

import re
from collections.abc import Iterator, Sequence

from ..sources.markdown import HEADING, PARAGRAPH, ROW, Block, Document
from .handoff import DeadEnd

_RULED_OUT = re.compile(
    r"ruled.out|dead.?ends?|(?:didn.?t|did not|doesn.?t|does not|don.?t|do not) (?:work|retry)"
    r"|(?:failed|rejected|abandoned|discarded) (?:appr|attem|altern|idea|option)"
    r"|(?:tried (?:and|but|&)|what) (?:failed|rejected)|^\W*(?:rejected|abandoned|discarded)\W*$",
    re.I,
)
_DOUBT = re.compile(
    r"\b(?:not|never|no|nor|cannot|nothing|to be|maybe|may|might|possibl[ey]|potential(?:ly)?"
    r"|suspected|wrongly|almost)\b|n['’]t\b|\b(?:un|non)-?$",
    re.I,
)
_CLAUSE_END = re.compile(r"[,:;(/—–]|\s-+\s|\b(?:and|but)\b", re.I)
_LEFT_OPEN = re.compile(r"^\W*(?:still open|open questions?|next steps?|to try|untried)\b", re.I)
_NOT_RULED_OUT = re.compile(
    r"(?:\bnot|n['’]t) (?:yet |been |be |fully )*ruled.out\W*(?:yet\W*)?$", re.I
)
_NOTHING = re.compile(r"\W*(?:(?:none|nothing|n/a|tbd)(?: yet| so far)?)?\W*", re.I)
_LIST_ITEM = re.compile(r"(?:> ?)*( *)(?:[-*+]|\d+[.)])\s")
_CHECKBOX = re.compile(r"^\[[ xX]\]\s+")
_LABEL = re.compile(r"([^:\n]{1,60}):[*_]*(?:\s+|$)|(\*\*[^*\n]{1,60}\*\*)(?:\n|$)")
_DASH = r"\s(?:–|-{1,3}|[-=]>|→)\s|\s?—\s?|(?<=\w)--\s"
_BEFORE_REASON = (
    _DASH,
    r":\s|,?\sbecause\s|\.\s+(?=[A-Z])|(?<=[a-z])--(?=[a-z]+ )",
    r"\s\((?=(?:[^()\s]+ ){2}[^()]*\)\.?$)",
)
_APPROACH_COLUMN = re.compile(r"approach|attempt|idea|option|alternative|hypothesis|tried|^what$")
_REASON_COLUMN = re.compile(r"why|reason|because|result|outcome|problem|evidence|happened")
_NUMBER_COLUMN = re.compile(r"#|no\.?|nr\.?|id|date|when")
_DELIMITER = re.compile(r"[\s>|:]*-[-\s|:]*")
_BELOW_HEADINGS = 7
_MAX_HEADING = 300


def dead_ends_of(document: Document) -> list[DeadEnd]:
    found = [one for blocks in _sections(document) for one in _read(document, blocks)]
    return [
        one
        for one in found
        if not (_NOTHING.fullmatch(one.approach[:_MAX_HEADING]) or _is_left_open(one))
    ]


def _is_left_open(one: DeadEnd) -> bool:
    return any(_NOT_RULED_OUT.search(part[-_MAX_HEADING:]) for part in (one.approach, one.reason))


def _rules_out(title: str) -> bool | None:
    """None for a title that says neither, and so leaves it to the one above."""
    if not (found := _RULED_OUT.search(title := title[:_MAX_HEADING])):
        return False if _LEFT_OPEN.match(title) else None
    return not _DOUBT.search(_CLAUSE_END.split(title[: found.start()])[-1])


def _sections(document: Document) -> Iterator[list[Block]]:
    """Those that rule out. A heading stays with its section if it may name the approach."""
    above: list[tuple[int, bool]] = []
    section: list[Block] = []
    for at, block in enumerate(document.blocks):
        level, title, rest = _title(document, block)
        verdict = _rules_out(document.plain(title)) if level else None
        ends_label = above and above[-1][0] == _BELOW_HEADINGS and block.kind == PARAGRAPH
        ends_label = ends_label and not _is_in_list(document, block)
        if block.kind == HEADING or verdict is not None or ends_label:
            yield section
            level = level or _BELOW_HEADINGS
            # The file's title speaks for no section of it.
            level = _BELOW_HEADINGS - 1 if at == 0 and level == 1 and not _is_bare(title) else level
            above = [one for one in above if one[0] < level]
            above += [] if verdict is None else [(level, verdict)]
            section = []
            if verdict is not None:
                section += [block._replace(kind=ROW, source=rest)] * bool(verdict and rest.strip())
                continue
        if above and above[-1][1]:
            section.append(block)
    yield section


def _is_bare(title: str) -> bool:
    return _RULED_OUT.fullmatch(title) is not None


def _title(document: Document, block: Block) -> tuple[int, str, str]:
    """The level and text of a heading or of a label such as `**Ruled out:**`, and what follows."""
    if block.kind == HEADING:
        return block.level, block.source, ""
    is_free = block.kind == PARAGRAPH and not _is_in_list(document, block)
    if is_free and (label := _LABEL.match(block.source)):
        title, rest = (label[1] or label[2]).strip("*_"), block.source[label.end() :]
        if not rest or len(title.split()) <= 4:
            return _BELOW_HEADINGS, title, rest
    return 0, "", ""


def _is_in_list(document: Document, block: Block) -> bool:
    line = document.lines[block.start]
    return bool(_LIST_ITEM.match(line)) or line[:1].isspace()


def _read(document: Document, blocks: Sequence[Block]) -> list[DeadEnd]:
    """Nested items add to the reason, as does the text under a heading that names an approach."""
    found: list[tuple[str, list[str]]] = []
    header: list[str] = []
    indent: int | None = None
    for before, block in zip([None, *blocks], blocks, strict=False):
        line = document.lines[block.start]
        item = _LIST_ITEM.match(line) if block.kind == PARAGRAPH else None
        text = document.plain(_CHECKBOX.sub("", block.source))
        if block.kind == ROW and _DELIMITER.fullmatch(
            "".join(document.lines[block.end : block.end + 1])
        ):
            header, indent = [document.plain(c).lower() for c in block.source.split("\t")], None
        elif block.kind == ROW:
            found.append(_from_row(document, header, block.source.split("\t")))
        elif block.kind != PARAGRAPH:
            continue
        elif item and (indent is None or len(item[1]) < indent + 2):
            indent = len(item[1])
            found.append(_split(text))
        elif indent is not None and (item or line[0].isspace()):
            found[-1][1].append(text)
        elif before and before.kind == HEADING and not text.endswith(":"):
            found.append((document.plain(before.source), [text]))
        else:
            indent = None
            found += _from_lines(document, header, block.source.split("\n"))
    return [DeadEnd(approach, "; ".join(filter(None, reasons))) for approach, reasons in found]


def _from_lines(
    document: Document, header: Sequence[str], lines: Sequence[str]
) -> Iterator[tuple[str, list[str]]]:
    """Rows that a blank line has cut off from their table, and `approach — reason` lines."""
    for line in lines:
        if header and line.startswith("|"):
            yield _from_row(document, header, line.strip().strip("|").split("|"))
        elif re.search(_DASH, line):
            yield _split(document.plain(line))


def _from_row(document: Document, header: Sequence[str], row: list[str]) -> tuple[str, list[str]]:
    cells = [document.plain(cell) for cell in row]
    if len(cells) == 1:
        return _split(cells[0])
    columns = list(enumerate(header[: len(cells)]))
    reasons = [at for at, name in columns if _REASON_COLUMN.search(name)]
    others = [
        at for at, name in columns if at not in reasons and not _NUMBER_COLUMN.fullmatch(name)
    ]
    first = next((at for at in others if _APPROACH_COLUMN.search(header[at])), [*others, 0][0])
    return cells[first], [cells[at] for at in reasons or others if at != first]


def _split(text: str) -> tuple[str, list[str]]:
    for gap in _BEFORE_REASON:
        approach, *reason = re.split(gap, text, maxsplit=1)
        if reason:
            return approach, [reason[0].rstrip(".)") if gap is _BEFORE_REASON[-1] else reason[0]]
    return text, []
