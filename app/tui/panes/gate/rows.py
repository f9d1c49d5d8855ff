"""The Gate pane's two lists: the verdict on a sentence, and the rules with their tests."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from ....core.features.gate.answer import GateAnswer
from ....core.features.gate.case_report import CaseReport
from ....core.features.gate.cases import GateCase
from ....core.features.gate.checks import PrerequisiteCheck
from ....core.features.gate.matching import PASS, GateVerdict, TransitionScore, as_written
from ....core.features.gate.rule_errors import why_no_verdict
from ....core.features.gate.rules import FOLDER, MINIMAL, Prerequisite, Rules, Transition
from ....core.index.search.finder import SearchResults
from ....core.model.entry import Problem
from ....core.system.text import counted, printable
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span, wrap
from ...common import keys
from ...common.places import target
from ...common.spans import BLANK, SPACE, heading, message, span, wrapped
from ..search.rows import hit_row
from .diagram import diagram

_BAR_CELLS = 8
_MAX_LISTED = 50
_MAX_TERMS = 5
_WARNING = f" {glyphs.WARNING.text} "

RuleReport = tuple[CaseReport, list[Problem]]
"""How the test cases did, and the rules' lint findings."""


@dataclass
class PanelContent:
    """The rows of one list. By a row's key, the file and line to edit and the sentence to try."""

    rows: list[Row] = field(default_factory=list)
    places: dict[str, tuple[str, int]] = field(default_factory=dict)
    sentences: dict[str, str] = field(default_factory=dict)
    summary: str = ""

    def add(
        self,
        lines: list[Line],
        key: str,
        source: Transition | Prerequisite | GateCase | Problem,
        *,
        can_edit: bool = True,
    ) -> None:
        self.rows.append(Row(lines, key))
        if can_edit:
            self.places[key] = source.path, source.line


def sentence_of(case: GateCase) -> str:
    """With its context, on the one line that the box has."""
    return printable("; ".join(filter(None, [case.input, case.context])))


def verdict_panel(answer: GateAnswer, width: int) -> PanelContent:
    rules, verdict, can_edit = answer.rules, answer.verdict, answer.rules.is_editable
    winner = verdict.winner.transition if verdict.winner else None
    panel = PanelContent([_headline(rules, verdict, width), BLANK])
    panel.summary = f"using {'the built-in' if rules.source == MINIMAL else 'your own'} rules"
    panel.rows.append(diagram(rules.transitions, winner, width))
    panel.rows += [Row(wrapped(_WARNING, one.message, "warn", width)) for one in answer.advice]
    if winner:
        panel.rows += [*[BLANK] * bool(answer.advice), heading("Prerequisites", verdict.progress)]
        for check in verdict.checks:
            key = target("check", check.id)
            panel.add(_check_lines(check, width), key, check.rule or winner, can_edit=can_edit)
        panel.rows.append(BLANK)
    remark = "scored by how well your words match" if winner else "the steps that the gate checks"
    panel.rows.append(heading("Transitions", remark))
    best = verdict.winner.score if verdict.winner else 1.0
    for at, score in sorted(enumerate(verdict.scores), key=lambda pair: -pair[1].score):
        lines = _score_lines(score, best, width, has_won=score is verdict.winner)
        if not verdict.text.strip():
            lines = [Line([span(f"   {score.transition.key}")])]
        panel.add(lines, target("move", str(at)), score.transition, can_edit=can_edit)
    return panel


def _headline(rules: Rules, verdict: GateVerdict, width: int) -> Row:
    example = next(
        (f", such as “{one.terms[0].written}”" for one in rules.transitions if one.terms), ""
    )
    if not verdict.text.strip():
        return message(
            "The gate checks whether work is ready for its next phase. "
            f"Type what you want to do next{example}, to see what must be in place first."
        )
    if reason := why_no_verdict(rules, verdict):
        title = Span(" ? No verdict, because the rules have errors", "strong warn")
        return Row([Line([title]), *wrapped("   ", reason, "warn", width)])
    if verdict.winner is None:
        hint = wrapped("   ", f"No rule matches. Say what comes next{example}.", "muted", width)
        return Row([Line([Span(" ? Nothing was checked", "strong")]), *hint])
    origin, goal, status = verdict.outcome
    mark, style = (glyphs.PASSED if status == PASS else glyphs.FAILED)[:2]
    result = Span(f" {mark} {status}", f"strong {style}")
    return Row([Line([result, span(f"  {origin} → {goal}", "strong")])])


def _check_lines(check: PrerequisiteCheck, width: int) -> list[Line]:
    """What it asks for, and then its id with the words that met it."""
    mark = glyphs.PASSED if check.words else glyphs.FAILED if check.rule else glyphs.UNKNOWN
    asked = check.rule.gap if check.rule else "No rule defines this id, so it cannot pass."
    first, *rest = wrap(span(asked).text, width - 3) or [""]
    words = ", ".join(as_written(check.words))
    met = [Span(" · you said: ", "muted"), span(words, "match")] if words else []
    return [
        Line([SPACE, mark, SPACE, Span(first)]),
        *(Line([Span(f"   {line}")]) for line in rest),
        Line([span(f"   rule {check.id}", "muted"), *met]),
    ]


def _score_lines(score: TransitionScore, best: float, width: int, *, has_won: bool) -> list[Line]:
    style = "accent" if has_won else "muted"
    bar = "━" * max(round(_BAR_CELLS * score.score / best), bool(score.words))
    name = [
        Span(f" {glyphs.BEST.text} " if has_won else "   ", style),
        span(score.transition.key, "strong" * has_won),
    ]
    first = Line(name, [Span(f"{bar:>{_BAR_CELLS}} {score.score:.2f}", style)])
    return [first, *wrapped("     ", ", ".join(as_written(score.words)), "code", width)]


def rules_panel(
    report: RuleReport, related: SearchResults | None, knowledge_base: str, width: int
) -> PanelContent:
    remark = (
        "" if related and related.hits else "none match your words" if related else "not searched"
    )
    hits = [hit_row(hit, related.marks) for hit in related.hits] if related else []
    panel = PanelContent([heading("Related constraints", remark), *hits, BLANK])
    cases, findings = report
    _add_source(panel, cases.rules, findings, knowledge_base, width)
    _add_cases(panel, cases, width)
    _add_transitions(panel, cases.rules, width)
    return panel


def _add_source(
    panel: PanelContent, rules: Rules, findings: list[Problem], knowledge_base: str, width: int
) -> None:
    if rules.source != MINIMAL:
        panel.rows.append(heading("Rules", f"from {knowledge_base or f'the folder {FOLDER}/'}"))
    else:
        offer = f"To write your own, press Esc and then {keys.key('init')}: that creates {FOLDER}/."
        text, style = (offer, "muted") if rules.is_absent else (f"{rules.fallback_reason}.", "warn")
        panel.rows += [heading("Rules", "built into ktw"), message(text, style)]
        findings = [finding for finding in findings if finding.line]
    _add_problems(panel, findings, width, can_edit=rules.is_local)


def _add_problems(
    panel: PanelContent, problems: Sequence[Problem], width: int, *, can_edit: bool = True
) -> None:
    for problem in problems[:_MAX_LISTED]:
        path, line, text = problem
        place = os.path.basename(path) + (f":{line}" if line else "")
        lines = wrapped(_WARNING, f"{place} {text}", "warn", width)
        panel.add(lines, target("problem", f"{path}:{line} {text}"), problem, can_edit=can_edit)
    if len(problems) > _MAX_LISTED:
        panel.rows.append(message(f"and {counted(len(problems) - _MAX_LISTED, 'more problem')}"))


def _add_cases(panel: PanelContent, report: CaseReport, width: int) -> None:
    failed = len(report.failed)
    passed = len(report.results) - failed
    counts = {"passed": passed, "failed": failed, "unreadable": len(report.unreadable)}
    tally = " · ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    panel.summary = tally and f"tests of the rules: {tally}"
    panel.rows += [BLANK, heading("Test cases", tally or "none yet")]
    if not tally:
        offer = (
            f"Press {keys.key('save')} to save a sentence and its verdict as a test of the rules."
        )
        panel.rows.append(message(offer))
    _add_problems(panel, report.unreadable, width)
    results = ((case.accepts(outcome), case, outcome) for case, outcome in report.results)
    for passes, case, outcome in sorted(results, key=lambda one: (one[0], one[1].input.lower())):
        key = target("case", f"{case.path}:{case.line}")
        panel.sentences[key] = sentence = sentence_of(case)
        mark = glyphs.PASSED if passes else glyphs.FAILED
        name = [SPACE, mark, SPACE, span(sentence)]
        lines = [Line(name, [span(f"expects {case.expected.status}", "muted")])]
        if not passes:
            lines = [
                Line(name),
                Line([Span("   expected ", "muted"), span(str(case.expected))]),
                Line([Span("   got      ", "muted"), span(str(outcome), "bad")]),
            ]
        panel.add(lines, key, case)


def _add_transitions(panel: PanelContent, rules: Rules, width: int) -> None:
    panel.rows += [BLANK, heading("What each transition requires")]
    for at, one in enumerate(rules.transitions[:_MAX_LISTED]):
        terms = ", ".join(term.written for term in one.terms[:_MAX_TERMS])
        lines = [Line([span(f" {one.origin} → {one.target}", "strong")])]
        lines += wrapped("   ", f"Detected by: {terms}", "muted", width)
        for name in one.prerequisites:
            rule = rules.prerequisite(name)
            lines += wrapped("   - ", f"{rule.gap} ({name})" if rule else name, "", width)
        lines += [] if one.prerequisites else [Line([Span("   Nothing is required.")])]
        panel.add(lines, target("rule", str(at)), one, can_edit=rules.is_editable)
