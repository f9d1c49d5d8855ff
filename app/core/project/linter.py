"""The only module that imports `keep-the-why-lint`: its parsers, and the linter itself."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import ktw_lint
from ktw_lint import config, entries

from ..system import conflicts, files
from ..system.markdown.html_comments import without_comments

VERSION: str = ktw_lint.__version__
FIELD_NAMES: tuple[str, ...] = entries.KNOWN_FIELDS
DASH = re.compile(r"\s[—–-]\s")


class Field(NamedTuple):
    """One `**Name:** value` line of an entry."""

    name: str
    value: str
    line: int


class Section(NamedTuple):
    """One entry of a topic file, as the linter parses it."""

    title: str
    line: int
    fields: list[Field]


class MemberConfig(NamedTuple):
    """The settings in one project's `.keep-the-why` file."""

    file: str
    has_block: bool
    context: str
    canonical: str
    id: str
    parent: str
    children: dict[str, str]


class LintFinding(NamedTuple):
    """One error or warning of the linter."""

    severity: str
    code: str
    path: str
    line: int
    message: str


class LintReport(NamedTuple):
    """The linter's findings, and the schema version that it checked against."""

    schema: str
    findings: list[LintFinding]


def parse_sections(lines: dict[int, str]) -> list[Section]:
    """The entries among some of a file's lines, given by line number."""
    numbers = [0, *lines]
    return [
        Section(
            entry.title,
            numbers[entry.line],
            [Field(field.name, field.value, numbers[field.line]) for field in entry.fields],
        )
        for entry in entries.parse_topic_text("\n".join(lines.values()))
    ]


def unique_anchors(titles: Iterable[str]) -> list[str]:
    """Each heading's anchor, with repeats numbered as Markdown hosts number them."""
    repeats: Counter[str] = Counter()
    anchors: dict[str, None] = {}
    for title in titles:
        anchor = base = entries.anchor(title) or "untitled"
        while anchor in anchors:
            repeats[base] += 1
            anchor = f"{base}-{repeats[base]}"
        anchors[anchor] = None
    return list(anchors)


def parse_member_config(text: str, file: str) -> MemberConfig:
    parsed = config.parse_config_text(text, file, legacy=False)
    fields = parsed.config.fields if parsed.config else {}
    values = {key.lower(): _unquote(found[0][1]) for key, found in fields.items()}
    children = parsed.children.fields if parsed.children else {}
    return MemberConfig(
        file=file,
        has_block=parsed.config is not None,
        context=config.context_dir_from_value(values.get("context", "")),
        canonical=values.get("canonical", ""),
        id=values.get("id", ""),
        parent=values.get("parent", ""),
        children={name: _unquote(DASH.split(found[0][1])[0]) for name, found in children.items()},
    )


def _unquote(value: str) -> str:
    return value.strip().strip("`").strip()


def lint_project(folder: str, *, setup: bool = False) -> LintReport:
    """What `ktw-lint FOLDER` finds, with paths relative to that folder."""
    from ktw_lint.checks import Linter
    from ktw_lint.cli import _load_config

    own_findings: set[LintFinding] = set()  # The linter reads each file several times.

    class GuardedLinter(Linter):  # type: ignore[misc]
        """The stock linter crashes on an unreadable file, and trips on a BOM or a conflict."""

        def _read_at(self, abspath: str, display: str) -> str:
            try:
                files.check_size(abspath)
                text: str = super()._read_at(abspath, display)
            except (OSError, files.Unreadable) as error:
                reason = error.strerror if isinstance(error, OSError) else error
                own_findings.add(LintFinding("error", "K001", display, 0, f"not linted: {reason}"))
                return ""
            text = text.removeprefix("\ufeff")
            if conflict := conflicts.find(text):
                message = f"{conflicts.UNRESOLVED}; only HEAD's side is linted"
                own_findings.update(
                    LintFinding("error", "K003", display, n, message) for n in conflict.lines
                )
            return _without_commented_entries(conflict.ours if conflict else text)

    linter = GuardedLinter(folder)
    try:
        linter.run(_load_config(folder, linter), setup=setup)
    except OSError as error:
        linter.add("error", "K001", linter.context_dir, 0, f"not linted: {error.strerror}")
    findings = (LintFinding(f.severity, f.code, f.path, f.line, f.message) for f in linter.findings)
    return LintReport(
        ".".join(map(str, linter.schema)),
        sorted([*findings, *own_findings], key=lambda f: (f.path, f.line, f.code)),
    )


def _without_commented_entries(text: str) -> str:
    """The linter takes headings and fields inside <!-- --> for live. Quoted, they are only text."""
    if "<!--" not in text:
        return text
    pairs = zip(
        text.split("\n"), without_comments(text, keep_columns=True).split("\n"), strict=True
    )
    return "\n".join(
        f"> {line}" if line.startswith(("##", "**")) and left[0] == " " else line
        for line, left in pairs
    )


def format_finding(finding: LintFinding, *, github: bool) -> str:
    from ktw_lint.findings import Finding as LinterFinding

    if not github:
        return str(LinterFinding(*finding).format_text())
    # The linter leaves these as they are, and GitHub would read `%0A` or `,title=` in a name.
    path = finding.path.replace("%", "%25").replace(":", "%3A").replace(",", "%2C")
    escaped = finding._replace(path=path, message=finding.message.replace("%", "%25"))
    return str(LinterFinding(*escaped).format_github())
