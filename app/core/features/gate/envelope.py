"""A verdict in the shape of oddkit's `oddkit_gate`, with our additions under keys of their own."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...system import clock
from ...system.errors import BadInput
from ...system.parsing import unique_keys
from ...system.text import counted
from .advice import Advice
from .matching import PASS, GateVerdict, as_written
from .rules import MINIMAL, Rules

State = dict[str, Any]

_EXAMPLES = 6


class Answer(NamedTuple):
    rules: Rules
    verdict: GateVerdict
    advice: Sequence[Advice]
    strict: bool

    @property
    def undefined(self) -> list[str]:
        return [check.id for check in self.verdict.checks if check.rule is None]

    @property
    def strict_failures(self) -> list[str]:
        counts = (
            (self.advice, "piece of advice", "pieces of advice"),
            (self.undefined, "undefined id", ""),
            # It may be the very move or prerequisite that the sentence is about.
            (self.rules.broken_rows, "broken row", ""),
        )
        return [counted(len(found), *names) for found, *names in counts if found and self.strict]

    @property
    def succeeds(self) -> bool:
        return self.verdict.outcome.status == PASS and not self.strict_failures


def parse_state(text: str) -> State:
    try:
        state = json.loads(text, object_pairs_hook=unique_keys)
        json.dumps(state, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"--state is not valid JSON: {error}") from None
    if not isinstance(state, dict) or not isinstance(state.get("gates_passed") or [], list):
        raise BadInput('--state must be an object like {"phase": "planning", "gates_passed": []}')
    return state


def advanced(state: State, answer: Answer) -> State:
    """A sentence that states no move passes, but crosses no gate."""
    if not (answer.succeeds and answer.verdict.winner):
        return state
    origin, target, _ = answer.verdict.outcome
    passed = [*(state.get("gates_passed") or []), f"{origin} → {target}"]
    return state | {"phase": target, "gates_passed": passed}


def envelope(
    answer: Answer, state: State | None, seconds: float, override: str
) -> dict[str, object]:
    rules, verdict = answer.rules, answer.verdict
    origin, target, status = verdict.outcome
    met = [check for check in verdict.checks if check.words]
    now = clock.now()
    debug = {"duration_ms": round(seconds * 1000, 2), "generated_at": now}
    return {
        "action": "gate",
        "result": {
            "status": status,
            "transition": {"from": origin, "to": target},
            "prerequisites": {
                "met": [check.id for check in met],
                "unmet": [c.rule.gap for c in verdict.checks if c.rule and c.is_unmet],
                "unknown": answer.undefined,
                "required_met": len(met),
                "required_total": len(verdict.checks),
            },
            "governance_source": rules.source,
            "governance_uris": rules.uris,
        },
        "state": None if state is None else advanced(state, answer),
        "server_time": now,
        "assistant_text": "\n".join(described(answer)),
        "debug": debug | ({"knowledge_base_url": override} if override else {}),
        "advice": [advice._asdict() for advice in answer.advice],
        "strict_failures": answer.strict_failures,
        "fallback_reason": rules.fallback_reason or None,
        "scores": [
            {"key": move.key, "score": round(score, 4), "words": as_written(words)}
            for move, score, words in verdict.scores
        ],
        "checks": [{"id": c.id, "words": as_written(c.words)} for c in verdict.checks],
    }


def examples(rules: Rules) -> str:
    firsts = [move.terms[0].written for move in rules.transitions if move.terms]
    return ", ".join(f"“{term}”" for term in firsts[:_EXAMPLES])


def described(answer: Answer) -> Iterator[str]:
    verdict = answer.verdict
    if verdict.winner is None:
        yield "Gate: nothing was checked, as the sentence states no move that the rules know."
        yield f"State one, such as: {examples(answer.rules)}"
    else:
        yield f"Gate: {verdict.outcome}"
        words = ", ".join(as_written(verdict.winner.words))
        met = sum(bool(check.words) for check in verdict.checks)
        yield f"Move: {verdict.winner.transition.key}, from the words: {words}"
        count = f"{met} of {len(verdict.checks)} met" if verdict.checks else "none"
        yield f"Prerequisites: {count}"
    for name, rule, matched, _ in verdict.checks:
        if rule is None:
            yield f"  ? {name}: no row defines it, so it was not checked"
        elif matched:
            yield f"  ✓ {name}: {', '.join(as_written(matched))}"
        else:
            yield f"  ✗ {name}: {rule.gap}"
    for advice in answer.advice:
        yield f"Advice: {advice.message}"
    if answer.strict_failures:
        yield f"Fails --strict: {', '.join(answer.strict_failures)}"
    if answer.rules.source == MINIMAL:
        yield f"Rules: built in (minimal), because {answer.rules.fallback_reason}"
