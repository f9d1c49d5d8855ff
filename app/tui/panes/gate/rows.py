"""The Gate pane's two lists: the verdict on a sentence, and what the repository holds."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ....core.features.gate.advice import Advice
from ....core.features.gate.cases import CaseResult, GateCase
from ....core.features.gate.checks import PrerequisiteCheck
from ....core.features.gate.matching import PASS, GateVerdict, TransitionScore, as_written
from ....core.features.gate.rule_errors import why_no_verdict
from ....core.features.gate.rules import FOLDER, MINIMAL, Prerequisite, Rules, Transition
from ....core.index.search.finder import SearchResults
from ....core.model.entry import Problem
from ....core.system.text import printable
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common import keys
from ...common.places import target
from ...common.spans import BLANK, DOT, SPACE, heading, message, span, wrapped
from ..search.rows import hit_row
from .diagram import diagram

_BAR_CELLS = 8
_MAX_FINDINGS = 50
_MAX_TERMS = 5


@dataclass
class Sheet:
    rows: list[Row] = field(default_factory=list)
    places: dict[str, tuple[str, int]] = field(default_factory=dict)
    """The file and line of each row that has them, by the row's key."""
    sentences: dict[str, str] = field(default_factory=dict)
    summary: str = ""


class RuleReport(NamedTuple):
    rules: Rules
    findings: Sequence[Problem]
    results: Sequence[CaseResult]
    unreadable: Sequence[Problem]


def sentence_of(case: GateCase) -> str:
    """With its context, on the one line that the box has."""
    return printable("; ".join(filter(None, [case.input, case.context])))


def verdict_sheet(
    rules: Rules, verdict: GateVerdict, advice: Sequence[Advice], width: int
) -> Sheet:
    sheet = Sheet()
    move = verdict.winner.transition if verdict.winner else None

    def add(lines: list[Line], key: str, rule: Transition | Prerequisite | None) -> None:
        sheet.rows.append(Row(lines, key))
        if rule and rules.is_editable:
            sheet.places[key] = rule.path, rule.line

    sheet.rows += [*_headline(rules, verdict, width), diagram(rules.transitions, move, width)]
    sheet.rows += [
        Row(wrapped(f" {glyphs.WARNING.text} ", one.message, "warn", width)) for one in advice
    ]
    if move:
        met = sum(bool(check.words) for check in verdict.checks)
        count = f"{met} of {len(verdict.checks)} met" if verdict.checks else "none"
        sheet.rows += [*[BLANK] * bool(advice), heading("Prerequisites", count)]
        for check in verdict.checks:
            add(_check_lines(check, width), target("check", check.id), check.rule or move)
        sheet.rows.append(BLANK)
    sheet.rows.append(heading("Transitions", "by score" if move else ""))
    best = verdict.winner.score if verdict.winner else 1.0
    for at, score in sorted(enumerate(verdict.scores), key=lambda pair: -pair[1].score):
        lines = _score_lines(score, best, width, has_won=score is verdict.winner)
        add(lines, target("move", str(at)), score.transition)
    return sheet


def _headline(rules: Rules, verdict: GateVerdict, width: int) -> list[Row]:
    if not verdict.text.strip():
        purpose = "Type a move in plain words, to see what the rules still ask for."
        return [message(purpose), BLANK]
    if reason := why_no_verdict(rules, verdict):
        title = Line(
            [Span(" ? No verdict", "strong warn"), Span("  the rules are damaged", "muted")]
        )
        return [Row([title, *wrapped("   ", reason, "warn", width)]), BLANK]
    if verdict.winner is None:
        parts = [Span(" ? Nothing was checked", "strong"), Span("  no move matches", "muted")]
    else:
        origin, goal, status = verdict.outcome
        mark, style = (glyphs.PASSED if status == PASS else glyphs.FAILED)[:2]
        parts = [
            Span(f" {mark} {status}", f"strong {style}"),
            span(f"  {origin} → {goal}", "strong"),
        ]
    return [Row([Line(parts)]), BLANK]


def _check_lines(check: PrerequisiteCheck, width: int) -> list[Line]:
    if check.words:
        words = span(", ".join(as_written(check.words)), "match")
        return [Line([SPACE, glyphs.PASSED, SPACE, span(check.id), Span("  "), words])]
    glyph = glyphs.FAILED if check.rule else glyphs.UNKNOWN
    mark = Span(f" {glyph.text} ", glyph.style)
    gap = check.rule.gap if check.rule else "No row defines this id, so the move cannot pass."
    return [Line([mark, span(check.id, "strong")]), *wrapped("   ", gap, "muted", width)]


def _score_lines(score: TransitionScore, best: float, width: int, *, has_won: bool) -> list[Line]:
    style = "accent" if has_won else "muted"
    bar = "━" * max(round(_BAR_CELLS * score.score / best), bool(score.words))
    name = [
        Span(f" {glyphs.BEST.text} " if has_won else "   ", style),
        span(score.transition.key, "strong" * has_won),
    ]
    first = Line(name, [Span(f"{bar:>{_BAR_CELLS}} {score.score:.2f}", style)])
    return [first, *wrapped("     ", ", ".join(as_written(score.words)), "code", width)]


def repository_sheet(
    review: RuleReport, related: SearchResults | None, override: str, width: int
) -> Sheet:
    sheet = Sheet()
    hits = related.hits if related else []
    sheet.rows += [heading("Related constraints", "" if hits else "none" if related else "unknown")]
    sheet.rows += [hit_row(hit, related.marks) for hit in hits if related]
    sheet.rows.append(BLANK)
    _add_source(sheet, review, override, width)
    _add_cases(sheet, review, width)
    _add_moves(sheet, review.rules, width)
    return sheet


def _add_moves(sheet: Sheet, rules: Rules, width: int) -> None:
    sheet.rows += [BLANK, heading("What each move asks for")]
    for at, move in enumerate(rules.transitions[:_MAX_FINDINGS]):
        said = ", ".join(term.written for term in move.terms[:_MAX_TERMS])
        lines = [
            Line([span(f" {move.origin} → {move.target}", "strong")]),
            *wrapped("   say    ", said, "muted", width),
            *wrapped("   needs  ", ", ".join(move.prerequisites) or "nothing", "", width),
        ]
        sheet.rows.append(Row(lines, key := target("rule", str(at))))
        if rules.is_editable:
            sheet.places[key] = move.path, move.line


def _add_source(sheet: Sheet, review: RuleReport, override: str, width: int) -> None:
    rules, findings = review.rules, review.findings
    if rules.source == MINIMAL:
        cure = f" Esc, then {keys.key('init')}, writes the built-in ones there." * rules.is_absent
        sheet.rows.append(heading("Rules", "minimal (built in)"))
        sheet.rows.append(message(f"{rules.fallback_reason}.{cure}", "muted" if cure else "warn"))
        findings = [finding for finding in findings if finding.line]
    else:
        sheet.rows.append(heading("Rules", f"knowledge base · {override or FOLDER}"))
    _add_problems(sheet, findings, width, can_open=rules.is_local)


def _add_problems(sheet: Sheet, problems: Sequence[Problem], width: int, *, can_open: bool) -> None:
    for path, line, text in problems[:_MAX_FINDINGS]:
        key = target("problem", f"{path}:{line} {text}")
        place = os.path.basename(path) + (f":{line}" if line else "")
        sheet.rows.append(
            Row(wrapped(f" {glyphs.WARNING.text} ", f"{place} {text}", "warn", width), key)
        )
        if can_open:
            sheet.places[key] = path, line
    if len(problems) > _MAX_FINDINGS:
        sheet.rows.append(message(f"and {len(problems) - _MAX_FINDINGS:,} more"))


def _add_cases(sheet: Sheet, review: RuleReport, width: int) -> None:
    failing = sum(not result.passes for result in review.results)
    counts = {
        "pass": len(review.results) - failing,
        "fail": failing,
        "unreadable": len(review.unreadable),
    }
    tally = " · ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    sheet.summary = f"cases: {tally}" if tally else ""
    sheet.rows += [BLANK, heading("Saved cases", tally or "none")]
    if not tally:
        offer = f"{keys.key('save')} saves the sentence and its verdict, to test the rules against."
        sheet.rows.append(message(offer))
    _add_problems(sheet, review.unreadable, width, can_open=True)
    for result in sorted(review.results, key=lambda one: (one.passes, one.case.input.lower())):
        case, outcome = result
        sentence = sentence_of(case)
        key = target("case", f"{case.path}:{case.line}")
        mark = (
            Span(f" {glyphs.PASSED.text} pass", "good")
            if result.passes
            else Span(f" {glyphs.FAILED.text} fail", "strong bad")
        )
        lines = [Line([mark, DOT, span(sentence)], [span(f"→ {outcome.target}", "muted")])]
        if not result.passes:
            lines = [
                Line([mark, DOT, span(sentence)]),
                Line([Span("   expected ", "muted"), span(str(case.expected))]),
                Line([Span("   is       ", "muted"), span(str(outcome), "bad")]),
            ]
        sheet.rows.append(Row(lines, key))
        sheet.places[key] = case.path, case.line
        sheet.sentences[key] = sentence
