"""The lines of a new decision record above its sections: front matter, title, status and date."""

import json
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from ....sources.adr import vocabulary as words
from ....sources.adr.fields import CELL, KEY, LINE, RecordField, field_name, fields_of
from ....sources.adr.headings import headings_of
from ....system.markdown.blocks import HEADING
from . import markup
from .folders import number_of
from .model import AdrModel

_PLACEHOLDER = re.compile(r"\{.*\}|\[[^\]]*\](?!\()|<[^<>]*>|\bY{4}|\b[NX]{3,}\b|…|\.\.\.|TBD|TODO")
_TOKEN = re.compile(r"\{*\b(NUMBER|TITLE|DATE|STATUS)\b\}*(?![*_]*:)")
_KEY = re.compile(r"(?:# (?=status:|date:))?(?P<key>[\w-]+)(?P<sign>\s*[:=]\s*)(?P<value>.*)")
_NUMBER_KEY = re.compile(r"nav_order|weight|sidebar_position|order|id|number|adr(?:[-_]\w+)?", re.I)
_NUMBERED = re.compile(
    r"(?P<prefix>(?:[^\W\d]{2,12}[-_ ]?){0,2}?[\[#]?)"
    r"(?P<number>\d{1,9}|[\[{<]*(?:NUMBER|[Nn]umber|ID|N{3,}|X{3,}|n{3,}|x{3,})[}>]*)"
    r"(?P<gap>\]?(?:\s*[-–—.:：)]\s*|\s+))"
)
_ROW = re.compile(r"\s*\|")
_DELIMITER = re.compile(r"[\s|:-]+")
_BETWEEN_FIELDS = re.compile(r"(\s[|·•]\s)")


class OpeningValues(NamedTuple):
    """What the new record's opening says."""

    title: str
    number: int | None
    status: str


def opening(model: AdrModel, values: OpeningValues, end: int) -> list[str]:
    """`end` is the example's line at which its sections start."""
    document, title = model.example.document, full_title(model, values)
    heading = [one for one in headings_of(document).title if one.kind == HEADING]
    lines = [*_front_matter(model, values, title)]
    top = heading[0].end if heading else document.body_start
    if heading:
        lines += [""] * bool(lines and not model.example.text.split("\n")[document.body_start])
        own = [line for line in document.lines[heading[0].start : top] if line[:1] != "["]
        lines += markup.heading_like(own or document.lines[heading[0].start : top], title)
    elif not headings_of(document).title and "title" not in document.front_matter:
        signs = {markup.MARKDOWN: ["# …"], markup.ASCIIDOC: ["= …"], markup.RST: ["="] * 3}
        lines += markup.heading_like(signs[markup.markup_of(model.example.path)], title)
        lines.append("")
    return [*lines, *_fields(model, values, range(top, end))]


def full_title(model: AdrModel, values: OpeningValues) -> str:
    """With its number, if the template or the records have theirs in the title."""
    for example in (model.example, *model.recent) if values.number is not None else ():
        title, old = headings_of(example.document).title, number_of(example.path)
        written = title[0].source if title else example.document.front_matter.get("title", [""])[0]
        if found := _NUMBERED.match(written):
            digits, is_template = found["number"], example is model.example and model.is_template
            if is_template or (digits.isdecimal() and int(digits) == old):
                is_padded = re.fullmatch(r"0\d*|N+|X+", bare := digits.strip("[{<>}"), re.I)
                number = f"{values.number:0{len(bare) if is_padded else 1}}"
                gap = found["gap"].removeprefix("]" * digits.startswith("["))
                prefix = found["prefix"]
                prefix, gap = (prefix[:-1], gap[1:]) if _is_slot(found) else (prefix, gap)
                return f"{prefix}{number}{gap}{values.title}"
    return values.title


def _is_slot(found: re.Match[str]) -> bool:
    return found["prefix"].endswith("[") and not found["number"].isdecimal()


def today_like(old: str) -> str:
    """Only a form that cannot be misread is copied."""
    if re.search(r"\b\d\d\.\d\d\.\d{4}|(?:DD|TT)\.MM\.", old):
        return f"{date.today():%d.%m.%Y}"
    return date.today().isoformat().replace("-", "/" if re.search(r"\d{4}/\d\d/", old) else "-")


def _front_matter(model: AdrModel, values: OpeningValues, title: str) -> Iterator[str]:
    lines = model.example.text.strip("\n").split("\n")[: model.example.document.body_start]
    yield from lines[:1]
    for line in lines[1:-1]:
        if not (found := _KEY.fullmatch(line)):
            continue
        old, name = found["value"], field_name(found["key"])
        label, quote = found["key"] + found["sign"], old[:1] * old.startswith(("'", '"'))
        if name == words.TITLE:
            yield label + json.dumps(title, ensure_ascii=False)
        elif name in (words.STATUS, words.DATE):
            value = values.status if name == words.STATUS else today_like(old)
            yield f"{label.rstrip()} {quote}{value}{quote}"
        elif _NUMBER_KEY.fullmatch(found["key"]):
            if values.number is not None and (digits := re.search(r"\d+|NUMBER|[NX]{3,}", old)):
                width = len(digits[0]) if re.fullmatch(r"0\d*|N+|X+", digits[0]) else 1
                yield label + old.replace(digits[0], f"{values.number:0{width}}", 1)
        elif old.strip("|>-") and not name and model.is_usual(line) and not _is_unfilled(old):
            yield line
    yield from lines[1:][-1:]


def _is_unfilled(text: str) -> bool:
    return bool(_PLACEHOLDER.search(text[:500]) or _TOKEN.search(text))


def _fields(model: AdrModel, values: OpeningValues, span: range) -> Iterator[str]:
    """The status and the date are filled in. Who decided or wrote the example is never copied."""
    example, is_markdown = model.example, markup.markup_of(model.example.path) == markup.MARKDOWN
    known = fields_of(example.document, headings_of(example.document))
    lines = example.document.lines
    fields = {at: [one for one in known if at in one.place and one.form != KEY] for at in span}
    if not is_markdown and any(one.form != LINE for own in fields.values() for one in own):
        yield from ("", f":{words.written(words.DATE, words.ENGLISH)}: {today_like('')}")
        return
    for at in span:
        line = lines[at].rstrip()
        filled = [one for one in fields[at] if _fills(one, line)]
        if filled:
            yield _filled(line, filled, values)
        elif is_markdown and _ROW.match(line):
            is_header = _DELIMITER.fullmatch(line) or _DELIMITER.fullmatch([*lines, ""][at + 1])
            has_values = any(one.form == CELL for own in fields.values() for one in own)
            if has_values and is_header:
                yield line
        elif not line or (model.is_usual(line) and not fields[at] and not _is_unfilled(line)):
            yield line


def _value_in(field: RecordField) -> str:
    return re.sub(r"\s*(?:\\|<br ?/?>)$", "", field.source.partition("\n")[0].strip())


def _fills(field: RecordField, line: str) -> bool:
    is_wanted = field.name in (words.STATUS, words.DATE) and field.form in (LINE, CELL)
    return is_wanted and (_value_in(field) in line or field.label in line) and bool(line)


def _filled(line: str, fields: list[RecordField], values: OpeningValues) -> str:
    """Other values in the same line or row are the example's own, so they go."""
    new = []
    for field in fields:
        old = _value_in(field)
        new.append(values.status if field.name == words.STATUS else today_like(old))
        mark = f"\0{len(new) - 1}\0"
        if old:
            before, found, after = line.rpartition(old)
            line = before + mark + after if found else line
        else:
            line = re.sub(r"(?<=\|)\s*(?=\|$)|(?<!\|)$", f" {mark}", line, count=1)
    if _ROW.match(line):
        labels = {one.label for one in fields}
        cells = line.strip().strip("|").split("|")
        line = "|".join(["", *(c if "\0" in c or c.strip() in labels else " " for c in cells), ""])
    elif len(pieces := _BETWEEN_FIELDS.split(line)) > 1:
        line = pieces[1].join(one for one in pieces if "\0" in one)
    return re.sub("\0(\\d+)\0", lambda found: new[int(found[1])], line)
