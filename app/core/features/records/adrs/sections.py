"""The sections of a new decision record: the model's headings, filled from the draft."""

import re
from collections import Counter
from dataclasses import dataclass, field

from ....sources.adr import vocabulary as words
from ....sources.adr.headings import headings_of, status_heading
from ....system.markdown.blocks import MarkdownBlock
from .. import entry_text
from ..prose import paragraphs
from ..record_draft import Draft
from . import markup, wording
from .model import AdrModel, section_names
from .opening import today_like
from .references import BULLET

_OPTIONS, _REASON, _MORE = "options", "reason", "more"
_BEFORE = r"[\W\d_]*"
# The first that matches a heading gives it its role.
_ROLES = {
    words.TITLE: rf"{words.pattern(words.TITLE)}\W*$",
    words.DATE: rf"{words.pattern(words.DATE)}\W*$",
    words.CONTEXT: rf"{words.pattern(words.CONTEXT)}|motivation",
    words.DECISION: rf"(?:the )?(?:{words.pattern(words.DECISION)}|proposal|(?:proposed )?solution"
    r"|entscheidungsergebnis|(?:ergebnis der|résultat de la|resultado d[ae](?: la)?) \w+)\W*$",
    _REASON: r"(?:rationale|reasons?|justification|begründung|justifica\w+|理由)\W*$",
    _OPTIONS: r"(?!pros)(?:\w+ )?(?:options|alternativ\w+|optionen|opciones|opções)\b"
    r"|.{0,6}(?:代替案|選択肢|备选|选项)",
    _MORE: r"more information|notes\W*$",
    words.CONSEQUENCES: words.pattern(words.CONSEQUENCES),
}


@dataclass
class AdrSection:
    """A heading of the new record, and the lines below it."""

    name: str
    heading: list[str]
    role: str = ""
    is_required: bool = False
    body: list[str] = field(default_factory=list)


def sections_for(
    model: AdrModel, draft: Draft, title: str, status: str, language: str
) -> list[AdrSection]:
    """`title` has the record's number. A section without text is kept if it is not optional."""
    sections, path = _sections_of(model, status), model.example.path
    roles = {one.role: one for one in reversed(sections)}

    def fill(role: str, lines: list[str], name: str = "", before: tuple[str, ...] = ()) -> None:
        if lines and role not in roles:
            like = next((one.heading for one in sections), None)
            heading = (
                markup.heading_like(like, name) if like else markup.section_heading(name, path)
            )
            at = next((n for n, one in enumerate(sections) if one.role in before), len(sections))
            sections.insert(at, roles.setdefault(role, AdrSection(name, heading, role)))
        if lines:
            roles[role].body += markup.converted(lines, path)

    for role, value in ((words.STATUS, status), (words.TITLE, title), (words.DATE, today_like(""))):
        if role in roles and not roles[role].name.endswith(value):
            roles[role].body = [value, ""]
    later = (_REASON, words.CONSEQUENCES, _MORE)
    context, decision = (words.written(one, language) for one in (words.CONTEXT, words.DECISION))
    fill(words.CONTEXT, paragraphs("text", draft.text), context, (words.DECISION, *later))
    is_madr = words.DECISION in roles and roles[words.DECISION].name.lower() == "decision outcome"
    stop = "" if re.search(r"[.!?。]$", draft.title) else "。" if language in ("ja", "zh") else "."
    chosen = f'Chosen option: "{draft.title}".' if is_madr else draft.title + stop
    fill(words.DECISION, paragraphs("title", chosen), decision, later)
    fill(_REASON if _REASON in roles else words.DECISION, paragraphs("reason", draft.reason))
    rejected = [one for one in (draft.rejected, *draft.also_rejected) if one.strip()]
    options = [draft.title] * bool(is_madr and _OPTIONS in roles) + rejected
    fill(
        _OPTIONS, _listed(model, options), wording.translated(wording.ALTERNATIVES, language), later
    )
    for label, text in (
        (wording.SOURCE, draft.source),
        (wording.REVISIT, draft.revisit_when),
        (wording.CODE, entry_text.code_list(draft.code)),
    ):
        if text := text and (text if label == wording.CODE else entry_text.one_line(label, text)):
            line = f"**{wording.translated(label, language)}:** {text}"
            fill(_MORE if _MORE in roles else words.DECISION, [line, ""])
    return [one for one in sections if one.body or one.is_required]


def _sections_of(model: AdrModel, status: str) -> list[AdrSection]:
    document = model.example.document
    headings = headings_of(document)
    shared = Counter(name for one in model.recent for name in section_names(one))
    sections = []
    for heading in headings.sections:
        name, role = heading.source.strip(), _role(heading)
        is_top = heading.level <= headings.section_level
        if not is_top and role not in (words.CONTEXT, words.DECISION):
            continue
        if (stated := status_heading(heading)) and stated["value"]:
            name = name[: stated.start("value")] + status
        if model.is_template:
            is_required = not _is_optional(model.example.text.split("\n"), heading)
        else:
            is_required = bool(role) if len(model.recent) < 2 else shared[name.casefold()] > 1
            is_required &= 2 * shared[name.casefold()] > len(model.recent)
        lines = [one for one in document.lines[heading.start : heading.end] if one[:1] != "["]
        is_required = (is_required and role != _OPTIONS) or role == words.STATUS
        sections.append(AdrSection(name, markup.heading_like(lines, name), role, is_required))
    return sections


def _role(heading: MarkdownBlock) -> str:
    if status_heading(heading):
        return words.STATUS
    found = (
        role
        for role, one in _ROLES.items()
        if re.match(f"{_BEFORE}(?:{one})", heading.source, re.I)
    )
    return next(found, "")


def _is_optional(lines: list[str], heading: MarkdownBlock) -> bool:
    above = lines[heading.start - 1] if lines[heading.start - 1].startswith("<!--") else ""
    is_slot = re.match(r"[\[{<]", heading.source)
    return bool(is_slot or re.search("optional", above + lines[heading.start], re.I))


def _listed(model: AdrModel, options: list[str]) -> list[str]:
    """As a list, unless one has more than a paragraph."""
    texts = [paragraphs("rejected alternative", one) for one in options]
    if not texts or any("" in one[:-1] or re.search("```|~~~", " ".join(one)) for one in texts):
        return [line for one in texts for line in one]
    bullets = (found[0] for line in model.example.document.lines if (found := BULLET.match(line)))
    bullet = next(bullets, "- ")
    indent = " " * len(bullet)
    return [
        (indent if at else bullet) + line for one in texts for at, line in enumerate(one[:-1])
    ] + [""]
