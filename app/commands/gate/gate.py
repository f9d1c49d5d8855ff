"""`ktw gate`: checking a sentence against the rules, and the flags that maintain the rules."""

import os
import time
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ...core.features.gate import answer
from ...core.features.gate.answer import GateAnswer
from ...core.features.gate.lint import lint_rules
from ...core.features.gate.loader import RuleLoader
from ...core.features.gate.matching import NOT_READY, PASS, with_context
from ...core.features.gate.rule_errors import require_valid_rules
from ...core.features.gate.rules import FOLDER, Rules
from ...core.model.entry import Problem
from ...core.system.errors import NotFound
from ...core.system.files import relative
from ...core.system.text import counted
from .. import formats
from ..arguments import FOLDERS, one_of, option, words
from ..command import Command, Tool, UsageError
from ..json_form import dumps
from ..reply import Reply
from .warnings import fallback_notes, rule_warnings

if TYPE_CHECKING:
    from ...core.features.gate.case_report import CaseReport
    from ...core.features.gate.cases import SavedCase

_NO_CASES = ".ktw/gate-cases/ has no cases; save one with `ktw gate TEXT --save`"


class RuleFindings(NamedTuple):
    """The result of `--lint`."""

    rules: Rules
    findings: list[Problem]


_Result: TypeAlias = "GateAnswer | RuleFindings | SavedCase | CaseReport | list[str]"


class Gate(Command[_Result]):
    """Checks a sentence. With `job`, it saves or runs test cases, or lints or writes the rules."""

    USAGE = """\
ktw gate TEXT ... [--context TEXT] [--state JSON] [--strict]
       ktw gate TEXT ... [--context TEXT] --save [--expect STATUS]
       ktw gate --cases [--against REV] | --lint | --init"""
    DETAILS = """\
TEXT says what you want to do next and what is in place, such as
"ready to build: decisions locked". The gate lists what TEXT does not yet cover.

It exits 0 on PASS and 1 on NOT_READY. If the rule files have errors, it exits 2
instead of giving a PASS. One of TEXT, --context and --state may be - for
standard input."""
    TOOL = Tool(
        "Test a move to another phase of work. State the move, and what is in place.",
        ("text",),
        required=["text"],
    )

    text: str | None = words(stdin=str)
    extra_text: str | None = option(
        "more text, added to the sentence", flag="--context", metavar="TEXT", stdin=str
    )
    state: str | None = option(
        "print this JSON object, with phase and gates_passed updated on a PASS",
        metavar="JSON",
        stdin=str,
    )
    strict: bool = option("also exit 1 on advice and on any warning")
    knowledge_base: str = option(
        "read the rules from this folder or repository", metavar="DIR|GIT-URL", complete=FOLDERS
    )
    job: str | None = one_of(
        {
            "save": "save the sentence and its verdict as a test case",
            "cases": "run the saved test cases",
            "lint": "check the rule files for mistakes",
            "init": f"copy the built-in rules to {FOLDER}/, for editing",
        }
    )
    expect: str | None = option(
        "with --save: the status that the case must get", parse=str.upper, choices=[PASS, NOT_READY]
    )
    against: str | None = option(
        "with --cases: also list those that the rules at REV judge differently", metavar="REV"
    )

    def run(self) -> _Result:
        self._check_usage()
        root, folder = self.context.root, self.context.folder
        here = relative(os.path.realpath(folder), root)
        loader = RuleLoader(root, self.knowledge_base, start=folder, here=here)
        text, extra_text = self.text or "", self.extra_text or ""
        match self.job:
            case "init":
                return loader.write_built_in()
            case "lint":
                return RuleFindings(rules := loader.current(), lint_rules(rules))
            # Test cases are read with pydantic, which a verdict need not wait for.
            case "save":
                from ...core.features.gate.cases import save_verdict

                return save_verdict(loader, text, extra_text, self.expect)
            case "cases":
                from ...core.features.gate.case_report import run_cases

                report = run_cases(loader, self.against)
                if not (report.results or report.unreadable):
                    raise NotFound(_NO_CASES)
                return report
        state = None if self.state is None else answer.parse_state(self.state)
        text, started = with_context(text, extra_text), time.perf_counter()
        found = answer.check_sentence(loader.current(), text)
        require_valid_rules(found.rules, found.verdict)
        seconds = time.perf_counter() - started
        return found._replace(strict=self.strict, state=state, seconds=seconds)

    def _check_usage(self) -> None:
        form = f"--{self.job}" if self.job else "TEXT alone"
        for flag, is_given, jobs in (
            ("context", self.extra_text is not None, (None, "save")),
            ("state", self.state is not None, (None,)),
            ("strict", self.strict, (None,)),
            ("expect", self.expect is not None, ("save",)),
            ("against", self.against is not None, ("cases",)),
        ):
            if is_given and self.job not in jobs:
                raise UsageError(f"--{flag} does not go with {form}")
        if self.job in (None, "save"):
            if not (self.text or "").strip():
                cause = "there is no sentence" if self.text is None else "the sentence is empty"
                raise UsageError(f'{cause}; say what you want to do next, as in "ready to build"')
        elif self.text is not None:
            raise UsageError(f"{form} takes no TEXT")
        if self.job == "init" and self.knowledge_base:
            raise UsageError("--init writes into the project; name another with -C")

    def reply(self, result: _Result) -> Reply:
        if isinstance(result, GateAnswer):
            return self._verdict_reply(result)
        if isinstance(result, RuleFindings):
            return self._lint_reply(*result)
        if isinstance(result, list):
            lines = (f"wrote {self.context.local_path(path)}" for path in result)
            return Reply(lines, lambda: {"root": self.context.root, "written": result})
        from .cases import cases_reply  # It imports pydantic too.

        return cases_reply(self.context, result)

    def _verdict_reply(self, result: GateAnswer) -> Reply:
        context, rules, state = self.context, result.rules, result.new_state
        return Reply(
            [*answer.text_lines(result), *([] if state is None else [dumps(state)])],
            lambda: {
                **answer.oddkit_json(result, self.knowledge_base),
                "root": context.root,
                "warnings": rules.broken_rows,
            },
            # The text says itself why the built-in rules were used.
            notes=rule_warnings(context, rules)
            if context.as_json
            else formats.warnings_of(context, rules.broken_rows),
            code=0 if result.succeeds else 1,
        )

    def _lint_reply(self, rules: Rules, findings: list[Problem]) -> Reply:
        context = self.context
        lines = [formats.problem_line(context, finding) for finding in findings]
        return Reply(
            [*lines, f"{counted(len(findings), 'finding')} in the gate's rules"],
            lambda: {"root": context.root, "governance_source": rules.source, "findings": findings},
            notes=fallback_notes(rules),
            code=1 if findings else 0,
        )
