"""Removing marks such as `//` and `/* */` from a comment."""

import re

_OPENING = re.compile(
    r"""[rRuU]?(?P<quote>"{3}|'{3}|["'])|@\w*doc +(?:~[sS])?(?P<doc>"{3})"""
    r"|/\*[*!]*+<?|<!--|--\[=*\[|\{-\|?|\(\*+|<#|#\[\[?|#[=|](?=\s)|=begin|(?==[a-z])"
)
_CLOSING = re.compile(r"(?:\*/|-->|\]=*\]|-\}|\*\)|#>|[\]=|]#|=end|=cut)\Z")
_LINE_MARK = re.compile(r"//[/!]*<?|@?#+'?|--+(?: [|^])?|;+|%+|!+|::|@?(?i:rem)\b|'+|\"")


def is_block(written: str) -> bool:
    """Whether it has a closing mark, rather than ending with its line."""
    return "\n" in written or bool(_OPENING.match(written) and _CLOSING.search(written[-8:]))


def without_marks(written: str, is_docstring: bool) -> list[str]:
    """Line for line."""
    if written.startswith("///"):  # C#'s grammar gives a run of these as one comment.
        return re.sub(r"(?m)^[ \t]*//[/!]*<?", "", written).split("\n")
    if written.startswith(("// ", "# ")):
        return written[written.index(" ") :].split("\n")
    opening = _OPENING.match(written)
    if not opening or not (is_docstring or is_block(written)):
        mark = _LINE_MARK.match(written)
        return written[mark.end() if mark else 0 :].split("\n")
    body = written[opening.end() :]
    if quote := opening["quote"] or opening["doc"]:
        body = body.removesuffix(quote)
    elif closing := _CLOSING.search(body, max(len(body) - 8, 0)):
        body = body[: closing.start()].rstrip("*")
    first, *rest = body.split("\n")
    if not rest:
        return [first]
    starred = [
        bare[1 + bare.startswith("** ") :] for line in rest if (bare := line.lstrip())[:1] in "*"
    ]
    if not quote and len(starred) == len(rest):
        return [first, *starred]
    return [first.strip(), *dedent(rest)]


def dedent(lines: list[str]) -> list[str]:
    if len(lines) == 1:
        return [lines[0].strip()]
    margin = min([len(line) - len(bare) for line in lines if (bare := line.lstrip())], default=0)
    return [line[margin:].rstrip() for line in lines]
