"""What a record's text relies on: the files and symbols that it takes to exist, and commits."""

import re
from collections.abc import Iterator, Sequence

from ...model.entry import CONTRADICTED, REVERTED, SOURCE, VERIFICATION, StaleReason
from ..why.lookup.mentions import Mention, cited_commits, mentions, split_symbol
from ..why.reasons import SYMBOL

_STILL_HOLDS = "this still holds"
_CONFIRMATION = re.compile(rf"Confirmed on [\d-]+: {_STILL_HOLDS}")
_CONTRADICTED = re.compile(rf"[`*_]*{CONTRADICTED}\b[`*_]*[\s.:,—–-]*(.*)", re.I | re.S)
VERDICT = re.compile(rf"(?i)(\b{VERIFICATION}\W+){CONTRADICTED}\b")
_FENCE = re.compile(r" {0,3}(```|~~~|----$)")
_HEADING = re.compile(r"(#{1,6}|={1,6}) +(.*)")
_UNDERLINE = re.compile(r"([=~^-])\1{2,}")
_LABEL = re.compile(r"(?:[-*] )?\*\*([^*]{1,80})(?::\*\*|\*\*:)")
_NOT_CHOSEN = re.compile(r"(?i)reject|alternati|considered|discarded|ruled out|pros and cons")
_NOT_ABOUT_TODAY = re.compile(
    r"(?i)(?:revisit when|verification|see|superseded by|id|before|previously|history)$"
)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n\s*(?:[-*+]|\d+\.) |\n\|")
_REMOVED = (
    "removed|deleted|dropped|retired|replaced|renamed|moved|merged into|folded into|rejected|gone"
)
_OTHER_CLAUSE = (
    "with|by|to|in|into|for|from|on|at|as|via|through|before|after|until|unless|while|when|if|but"
    "|so|because|since|then|we|it|that|which|is|are|was|were|use|uses|using|keep|call|calls"
)
_WORD = rf"(?!(?:{_OTHER_CLAUSE})\b)"
_OTHER_NAMES = r"(?:,?\s+(?:and |or )?`[^`]+`)*+"
# A verb with an s says what code does, as in "`cleanup` removes `tmp.db`", and is left out.
# These two are compiled at their first use, which most checks never reach.
_ENDS_BEFORE = (
    r"(?i)(?<!never )(?<!not )(?<!n't )(?<!are )(?<!is )\b(?:(?:remov|delet|retir|replac|renam"
    r"|deprecat)(?:e|ed|ing|(?:al|ion) of)|drop(?:ped|ping)?|rejected|rid of|instead of|rather than"
    r"|the old|former(?:ly)?|previously|used to (?:be|use|have|call)|no longer (?:use|have|need)s?"
    r"|(?:away|moved|migrated?|switch(?:ed)?) from|tried|considered|decided against|there is no)\b"
    rf"(?:\s+{_WORD}[\w-]+){{0,3}}{_OTHER_NAMES},?\s*(?:and |or )?[`'\"(\[]*$"
)
_ENDS_AFTER = (
    rf"(?i)\S*(?:\s+\([^()]*\))?{_OTHER_NAMES},?(?:\s+{_WORD}[a-z]+){{0,2}}?\s+"
    rf"(?:(?:was|were|been|will be|is now|are now|got)\s+(?:\w+ly\s+|since\s+)?(?:{_REMOVED})"
    r"|(?:is|are) (?:gone|deprecated)|no longer exists?|\((?:now |since )?(?:removed|deleted))\b"
)
_NEAR = 120
_CODE_LIST = re.compile(r"^\*\*Code:\*\* (`.*)", re.M)


def names_relied_on(text: str) -> list[Mention]:
    live, ended = set[Mention](), set[str]()
    for paragraph in filter(None, _paragraphs(text)):
        if _CONFIRMATION.search(paragraph):
            ended.update(name.rstrip("/") for name in paragraph.split("`")[1::2])
            continue
        found = set(_with_owners(mentions(paragraph)))
        live |= found
        ended.update(one.written for one in found if _is_said_to_end(one.written, paragraph))
    return sorted(one for one in live if one.written not in ended)


def is_listed_as_code(name: str, text: str) -> bool:
    """Then its author's working tree had it, whatever the history says after a squash."""
    return any(one.name == name for line in _CODE_LIST.findall(text) for one in mentions(line))


def source_commits(facts: Sequence[tuple[str, str]]) -> list[str]:
    sources = " ".join(value for name, value in facts if name == SOURCE)
    return sorted(one.written for one in cited_commits(sources))


def contradiction(facts: Sequence[tuple[str, str]]) -> str | None:
    """What its Verification says after `contradicted`."""
    verdicts = (_CONTRADICTED.match(value) for name, value in facts if name == VERIFICATION)
    return next((verdict[1] for verdict in verdicts if verdict), None)


def verdict_as_written(text: str) -> str:
    """With its label, since the prose may have had the word for longer."""
    return found[0] if (found := VERDICT.search(text)) else CONTRADICTED


def confirmation(reasons: Sequence[StaleReason], day: str) -> str:
    """The sentence that keeps a record quiet about these reasons, or empty."""
    gone = [f"`{one.name}`" for one in reasons if one.kind not in (REVERTED, CONTRADICTED)]
    reverts = [one.commit[:12] for one in reasons if one.kind == REVERTED]
    parts = [f"without {', '.join(gone)}"] * bool(gone)
    parts += [f"after the revert in {', '.join(reverts)}"] * bool(reverts)
    return f"Confirmed on {day}: {_STILL_HOLDS} {', and '.join(parts)}." if parts else ""


def _with_owners(found: set[Mention]) -> Iterator[Mention]:
    """`Cart.total` relies on the class as well."""
    for one in found:
        yield one
        if one.kind == SYMBOL and (owner := split_symbol(one.written)[0])[:1].isupper():
            yield Mention(SYMBOL, owner, owner)


def _is_said_to_end(written: str, paragraph: str) -> bool:
    if (at := paragraph.find(written)) < 0:
        return False
    end = at + len(written)
    before = _SENTENCE_END.split(paragraph[max(at - _NEAR, 0) : at])[-1]
    after = _SENTENCE_END.split(paragraph[end : end + _NEAR])[0]
    return bool(re.search(_ENDS_BEFORE, before) or re.match(_ENDS_AFTER, after))


def _paragraphs(text: str) -> Iterator[str]:
    """Without code blocks, and without the sections and fields about what was not chosen."""
    lines, paragraph = text.split("\n"), list[str]()
    fence, skipped_level, is_skipped = "", 0, False
    for at, line in enumerate([*lines, ""]):
        is_underlined = bool(line and at + 1 < len(lines) and _UNDERLINE.fullmatch(lines[at + 1]))
        if (mark := _FENCE.match(line)) and not (mark[1] == "----" and paragraph):
            fence = "" if fence == mark[1] else fence or mark[1]
        heading, label = _HEADING.match(line), _LABEL.match(line)
        if fence or heading or label or not line.strip():
            yield "\n".join(paragraph)
            paragraph = []
        if fence:
            continue
        if at and (heading or is_underlined):
            level, title = (len(heading[1]), heading[2]) if heading else (2, line)
            if not skipped_level or level <= skipped_level:
                skipped_level = level if _NOT_CHOSEN.search(title) and level > 1 else 0
            is_skipped = False
        elif label:
            is_skipped = bool(_NOT_CHOSEN.search(label[1]) or _NOT_ABOUT_TODAY.match(label[1]))
        elif at and not lines[at - 1].strip() and not line.startswith(("-", "*", " ")):
            is_skipped = False
        if not (skipped_level or is_skipped) or _CONFIRMATION.match(line):
            paragraph.append(line)
