"""What a Markdown handoff rules out: the items and rows under a heading such as "Ruled out"."""

import re
from collections.abc import Iterator, Sequence

from ...system.markdown.blocks import HEADING, PARAGRAPH, ROW, MarkdownBlock, MarkdownDocument
from .handoff import DeadEnd

_RULED_OUT = re.compile(
    r"ruled.out|dead.?ends?|(?:didn.?t|did not|doesn.?t|does not|don.?t|do not) (?:work|retry)"
    r"|(?:won.?t|will not) work"
    r"|(?:failed|rejected|abandoned|discarded) (?:appr|attem|altern|idea|option)"
    r"|(?:tried (?:and|but|that|&)|what) (?:failed|rejected)"
    r"|^\W*(?:rejected|abandoned|discarded)\W*$",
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
_OPENS_LEFT_OPEN = re.compile(r"\W*(?:not|never) (?:yet |fully )*ruled.out\b", re.I)
_NO = re.compile(r"\W*(?:no|not yet|not fully|maybe|open|still open|untried|untested)\W*", re.I)
_VERDICT = re.compile(r"\W*(?:ruled.out|dead.?ends?)\W*", re.I)
_VERDICT_COLUMN = re.compile(r"status|verdict|state|ruled.out")
_FOLD = re.compile(r"(?:<details[^<>]*>\s*)?<summary>(.{1,200}?)</summary>|</details>", re.I)
_APPROACH_LABEL = re.compile(r"^(?:approach|tried|attempt|idea): ", re.I)
_REASON_LABEL = re.compile(r"(?:^|\s)(?:Reason|Why(?: not| it failed)?): ")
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


def dead_ends_of(document: MarkdownDocument) -> list[DeadEnd]:
    # The summary of a folded part is its heading.
    text, folds = _FOLD.subn(r"\n\n###### \1\n\n", "\n".join(document.lines))
    document = MarkdownDocument(text) if folds else document
    found = [one for blocks in _sections(document) for one in _read(document, blocks)]
    known = set(found)
    found += [one for one in _marked_rows(document) if one not in known]
    return [
        one
        for one in found
        if not (_NOTHING.fullmatch(one.approach[:_MAX_HEADING]) or _is_left_open(one))
    ]


def _is_left_open(one: DeadEnd) -> bool:
    ends = (part[-_MAX_HEADING:] for part in (one.approach, one.reason))
    return any(map(_NOT_RULED_OUT.search, ends)) or bool(_OPENS_LEFT_OPEN.match(one.reason))


def _marked_rows(document: MarkdownDocument) -> Iterator[DeadEnd]:
    """Of any table, the rows that have a cell which says only "ruled out"."""
    header: list[str] = []
    for block in document.blocks:
        if block.kind == ROW and (names := _header(document, block)):
            header = names
        elif block.kind == ROW and header:
            cells = block.source.split("\t")
            if any(_VERDICT.fullmatch(cell[:_MAX_HEADING]) for cell in cells[1:]):
                approach, reasons = _from_row(document, header, cells)
                yield DeadEnd(approach, "; ".join(filter(None, reasons)))


def _header(document: MarkdownDocument, row: MarkdownBlock) -> list[str]:
    """Empty for a row of a table's body."""
    if not _DELIMITER.fullmatch("".join(document.lines[row.end : row.end + 1])):
        return []
    return [document.plain(cell).lower() for cell in row.source.split("\t")]


def _rules_out(title: str) -> bool | None:
    """None for a title that says neither, and so leaves it to the one above."""
    if not (found := _RULED_OUT.search(title := title[:_MAX_HEADING])):
        return False if _LEFT_OPEN.match(title) else None
    if _NO.fullmatch(title[found.end() :]):
        return False
    return not _DOUBT.search(_CLAUSE_END.split(title[: found.start()])[-1])


def _sections(document: MarkdownDocument) -> Iterator[list[MarkdownBlock]]:
    """Those that rule out. A heading stays with its section if it may name the approach."""
    above: list[tuple[int, bool]] = []
    section: list[MarkdownBlock] = []
    in_label: tuple[int, bool] | None = None
    for at, block in enumerate(document.blocks):
        line = document.lines[block.start]
        if in_label and len(line) - len(line.lstrip()) > in_label[0]:
            section += [block] * in_label[1]
            continue
        if in_label:
            yield section
            section, in_label = [], None
        if label := _item_label(document, block, rules_out=bool(above and above[-1][1])):
            yield section
            in_label, rest = label
            section = [block._replace(kind=ROW, source=rest)] * bool(in_label[1] and rest.strip())
            continue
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


def _item_label(
    document: MarkdownDocument, block: MarkdownBlock, *, rules_out: bool
) -> tuple[tuple[int, bool], str] | None:
    """A list item such as `- Ruled out:` that says the opposite of its section, for those below it.

    Gives its indent and verdict, and what follows the label.
    """
    item = _LIST_ITEM.match(document.lines[block.start]) if block.kind == PARAGRAPH else None
    if not (item and (label := _LABEL.match(block.source))):
        return None
    title, rest = (label[1] or label[2]).strip("*_"), block.source[label.end() :]
    is_opposite = _OPENS_LEFT_OPEN.match(title) if rules_out else _VERDICT.fullmatch(title)
    # Nested, it speaks of the item above it.
    if not is_opposite or (item[1] and rest):
        return None
    return (len(item[1]), not rules_out), rest


def _is_bare(title: str) -> bool:
    return _RULED_OUT.fullmatch(title) is not None


def _title(document: MarkdownDocument, block: MarkdownBlock) -> tuple[int, str, str]:
    """The level and text of a heading or of a label such as `**Ruled out:**`, and what follows."""
    if block.kind == HEADING:
        return block.level, block.source, ""
    is_free = block.kind == PARAGRAPH and not _is_in_list(document, block)
    if is_free and (label := _LABEL.match(block.source)):
        title, rest = (label[1] or label[2]).strip("*_"), block.source[label.end() :]
        if not rest or len(title.split()) <= 4:
            return _BELOW_HEADINGS, title, rest
    return 0, "", ""


def _is_in_list(document: MarkdownDocument, block: MarkdownBlock) -> bool:
    line = document.lines[block.start]
    return bool(_LIST_ITEM.match(line)) or line[:1].isspace()


def _read(document: MarkdownDocument, blocks: Sequence[MarkdownBlock]) -> list[DeadEnd]:
    """Nested items add to the reason, as does the text under a heading that names an approach."""
    found: list[tuple[str, list[str]]] = []
    header: list[str] = []
    indent: int | None = None
    for before, block in zip([None, *blocks], blocks, strict=False):
        line = document.lines[block.start]
        item = _LIST_ITEM.match(line) if block.kind == PARAGRAPH else None
        text = document.plain(_CHECKBOX.sub("", block.source))
        if block.kind == ROW and (names := _header(document, block)):
            header, indent = names, None
        elif block.kind == ROW:
            found.append(_from_row(document, header, block.source.split("\t")))
        elif block.kind != PARAGRAPH:
            continue
        elif item and (indent is None or len(item[1]) < indent + 2):
            indent = len(item[1])
            found.append(_split(text))
        elif indent is not None and (item or line[0].isspace()):
            found[-1][1].append(_REASON_LABEL.sub(" ", text, count=1).strip())
        elif before and before.kind == HEADING and not text.endswith(":"):
            found.append((document.plain(before.source), [text]))
        else:
            indent = None
            found += _from_lines(document, header, block.source.split("\n"))
    return [DeadEnd(approach, "; ".join(filter(None, reasons))) for approach, reasons in found]


def _from_lines(
    document: MarkdownDocument, header: Sequence[str], lines: Sequence[str]
) -> Iterator[tuple[str, list[str]]]:
    """Rows that a blank line has cut off from their table, and `approach — reason` lines."""
    for line in lines:
        if header and line.startswith("|"):
            yield _from_row(document, header, line.strip().strip("|").split("|"))
        elif re.search(_DASH, line):
            yield _split(document.plain(line))


def _from_row(
    document: MarkdownDocument, header: Sequence[str], row: list[str]
) -> tuple[str, list[str]]:
    cells = [document.plain(cell) for cell in row]
    if len(cells) == 1:
        return _split(cells[0])
    columns = list(enumerate(header[: len(cells)]))
    if any(_VERDICT_COLUMN.match(name) and _is_open(cells[at]) for at, name in columns):
        return "", []
    reasons = [at for at, name in columns if _REASON_COLUMN.search(name)]
    others = [
        at for at, name in columns if at not in reasons and not _NUMBER_COLUMN.fullmatch(name)
    ]
    first = next((at for at in others if _APPROACH_COLUMN.search(header[at])), [*others, 0][0])
    return cells[first], [cells[at] for at in reasons or others if at != first]


def _is_open(cell: str) -> bool:
    return bool(_NO.fullmatch(cell[:_MAX_HEADING]) or _OPENS_LEFT_OPEN.match(cell))


def _split(text: str) -> tuple[str, list[str]]:
    text = _APPROACH_LABEL.sub("", text)
    if (label := _REASON_LABEL.search(text)) and label.start():
        return text[: label.start()].rstrip(" .,;-–—"), [text[label.end() :]]
    for gap in _BEFORE_REASON:
        approach, *reason = re.split(gap, text, maxsplit=1)
        if reason:
            return approach, [reason[0].rstrip(".)") if gap is _BEFORE_REASON[-1] else reason[0]]
    return text, []
