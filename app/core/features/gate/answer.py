"""The gate's answer to a sentence: as text, and as JSON in the shape of oddkit's `oddkit_gate`."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...system import clock
from ...system.errors import BadInput
from ...system.text import counted
from .advice import Advice, advise
from .matching import PASS, GateVerdict, as_written, evaluate
from .rule_files import without_password
from .rules import MINIMAL, Rules

State = dict[str, Any]

_MAX_EXAMPLES = 6


class GateAnswer(NamedTuple):
    """A verdict, with the rules that gave it and any advice."""

    rules: Rules
    verdict: GateVerdict
    advice: Sequence[Advice]
    strict: bool = False
    state: State | None = None
    """What the caller gave with --state."""
    seconds: float = 0.0

    @property
    def strict_failures(self) -> list[str]:
        counts = (
            (self.advice, "piece of advice", "pieces of advice"),
            (self.verdict.undefined, "undefined id", ""),
            # It may be the very transition or prerequisite that the sentence is about.
            (self.rules.broken_rows, "broken row", ""),
        )
        return [counted(len(found), *names) for found, *names in counts if found and self.strict]

    @property
    def succeeds(self) -> bool:
        return self.verdict.outcome.status == PASS and not self.strict_failures

    @property
    def new_state(self) -> State | None:
        """A sentence that matches no transition passes, but leaves the state as it was."""
        if self.state is None or not (self.succeeds and self.verdict.winner):
            return self.state
        origin, target, _ = self.verdict.outcome
        passed = [*(self.state.get("gates_passed") or []), f"{origin} → {target}"]
        return self.state | {"phase": target, "gates_passed": passed}


def check_sentence(rules: Rules, text: str) -> GateAnswer:
    verdict = evaluate(rules, text)
    return GateAnswer(rules, verdict, advise(verdict))


def parse_state(text: str) -> State:
    from ...system.parsing import unique_keys  # It brings tomllib, which most calls never need.

    try:
        state = json.loads(text, object_pairs_hook=unique_keys)
        json.dumps(state, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"--state is not valid JSON: {error}") from None
    if not isinstance(state, dict) or not isinstance(state.get("gates_passed") or [], list):
        raise BadInput('--state must be an object like {"phase": "planning", "gates_passed": []}')
    return state


def oddkit_json(answer: GateAnswer, knowledge_base: str) -> dict[str, object]:
    """The keys from `advice` on are ktw's own."""
    rules, verdict, now = answer.rules, answer.verdict, clock.now()
    origin, target, status = verdict.outcome
    debug = {"duration_ms": round(answer.seconds * 1000, 2), "generated_at": now}
    if knowledge_base:
        debug["knowledge_base_url"] = without_password(knowledge_base)
    return {
        "action": "gate",
        "result": {
            "status": status,
            "transition": {"from": origin, "to": target},
            "prerequisites": {
                "met": verdict.met,
                "unmet": [c.rule.gap for c in verdict.checks if c.rule and c.is_unmet],
                "unknown": verdict.undefined,
                "required_met": len(verdict.met),
                "required_total": len(verdict.checks),
            },
            "governance_source": rules.source,
            "governance_uris": rules.uris,
        },
        "state": answer.new_state,
        "server_time": now,
        "assistant_text": "\n".join(text_lines(answer)),
        "debug": debug,
        "advice": answer.advice,
        "strict_failures": answer.strict_failures,
        "fallback_reason": rules.fallback_reason or None,
        "scores": [
            {"key": transition.key, "score": round(score, 4), "words": as_written(words)}
            for transition, score, words in verdict.scores
        ],
        "checks": [{"id": c.id, "words": as_written(c.words)} for c in verdict.checks],
    }


def text_lines(answer: GateAnswer) -> Iterator[str]:
    """Programs read them too, as the JSON's `assistant_text`."""
    rules, verdict = answer.rules, answer.verdict
    if verdict.winner is None:
        examples = [f"“{one.terms[0].written}”" for one in rules.transitions if one.terms]
        yield "Gate: nothing was checked, as the sentence states no move that the rules know."
        yield f"State one, such as: {', '.join(examples[:_MAX_EXAMPLES])}"
    else:
        yield f"Gate: {verdict.outcome}"
        words = ", ".join(as_written(verdict.winner.words))
        yield f"Move: {verdict.winner.transition.key}, from the words: {words}"
        yield f"Prerequisites: {verdict.progress}"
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
    if rules.source == MINIMAL:
        yield f"Rules: built in (minimal), because {rules.fallback_reason}"
