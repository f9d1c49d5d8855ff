"""A comment's words without its marks, and whether they say something."""

import re

from .licences import without_licence

_OPENING = re.compile(
    r"""[rRuU]?(?P<quote>"{3}|'{3}|["'])|@\w*doc +(?:~[sS])?(?P<doc>"{3})"""
    r"|/\*[*!]*+<?|<!--|--\[=*\[|\{-\|?|\(\*+|<#|#\[\[?|#[=|](?=\s)|=begin|(?==[a-z])"
)
_CLOSING = re.compile(r"(?:\*/|-->|\]=*\]|-\}|\*\)|#>|[\]=|]#|=end|=cut)\Z")
_LINE_MARK = re.compile(r"//[/!]*<?|@?#+'?|--+(?: [|^])?|;+|%+|!+|::|@?(?i:rem)\b|'+|\"")
_RULE = re.compile(r"([-=*#~_+/─━═—–•.<>])\1\1")
_RULE_MARKS = "-=*#~_+/─━═—–•<>│┌┐└┘╔╗╚╝║| \t"

_DIRECTIVE = re.compile(
    r"""(?x)
    !\ ?/ | -\*- | <reference\ | <amd- | \+build\ | \+\w+:\w | go:[a-z] | \$FlowFixMe | \$Id\b
    | @(?:ts-|flow\b|jsx|format\b|generated\b|vitest-|jest-|formatter:|phpstan-|psalm-|noinspection)
    | (?:es|ts|js|style|ox|deno-)lint(?:-[a-z]|:|\ [\w@/-]+:) | jshint\ | globals?\ \w+(?:[,:]|$)
    | (?:prettier|biome|deno-fmt|svelte|dprint)-ignore | (?:istanbul|c8|v8)\ ignore
    | (?i:noqa|nosec|nosonar|nolint|nosemgrep|lcov_excl) | lint:(?:file-)?ignore
    | type:\ ?(?:ignore|\(|[\w.]+(?:\[|$)) | pragma\b[:\ ] | \#?(?:end)?region\b(?!\ (?:is|of)\b)
    | (?:pylint|pyright|mypy|ruff|flake8|isort|fmt|yapf|rubocop|swiftlint|swiftformat|phpcs|cspell
        |spell-checker|codespell|checkov|tfsec|trivy|renovate|yaml-language-server|vim?|ex):
    | (?:en)?coding[:=] | frozen_string_literal: | typed:\ \w+$ | swift-tools-version | MARK:
    | shellcheck\ \w+= | hadolint\ | yamllint\ | clang-format\ o | ReSharper\ | noinspection\b
    | ktlint- | CHECKSTYLE | IWYU\ | syntax=\S | escape=\S | [\#@]\ ?source(?:Mapping)?URL=
    | webpack[A-Z]\w+: | [\#@]__PURE__ | ignore(?:_for_file)?:\ \w+_ | Local\ Variables:
    """
)
_DIRECTIVE_REASON = re.compile(
    r"\s(?:--?|—|–|//|#)\s+(.+)|^@ts-[\w-]+:? +(.+)|^biome-ignore \S+ (.+)"
)
_CODE = re.compile(
    r"""(?x)
    [\])}]+[;,]*$ | \}\ ?(?:else|catch|finally)\b | </?[a-zA-Z][^>]*+>(?:$|<|.*</\w+>$)
    | (?:(?:export|const|let|var|val|mut|pub|static|final|local)\ )*+
      [\w$.\[\]"'*>-]++(?::\ [\w<>\[\]]++)?\ ?(?:[-+*|:?]?=)(?!=)\ ?+
      (?!(?:\S++\ ){0,3}[a-z]++\ [a-z]++\ )
    | (?:(?:await|return|new|yield|throw|raise|defer|go|assert)\ )*+[\w$.:!>-]++\((?:.*[(){;,\[])?$
    | (?:if|for|while|switch|elif|else\ if)\ ?\(.*[){;]$
    | (?:if|elif|for|while|with|except)\ .*[=(\[_.].*[:{]$ | (?:else|try|finally)\ ?[:{]$
    | (?:(?:export|pub|async|public|private|static)\ )*+
      (?:def|fn|func|function|class)\ \w++\ ?[(<{:]
    | import\ (?:[\w.]++;?$|[{*(]|\S++\ (?:from|as)\ ) | from\ [\w.]++\ import\ | \#?include\ ?[<"]
    | (?:use|using|package|return)\ \S++$ | (?:end|fi|done|esac|pass|break|continue);?$
    | (?:RUN|COPY|ENV|FROM|ARG|CMD|ADD|EXPOSE|SELECT|INSERT|CREATE|ALTER|DROP|WHERE)[ ]
      (?!(?:[a-z]++\ ){4})
    | (?:-\ )?["']?[a-z_][\w.-]*+["']?:(?:\ \S++)?$ | -\ (?:run|uses|name):
    | .*(?:[)\]}'"];|[)>]\ ?\{|=>)$(?<![a-z]{3}\);)
    """
)
_WORD = re.compile(r"(?<!\S)[(\"'`*]*+[^\W\d_]")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]")
_REASON = re.compile(
    r"\b(?:because|since|so|otherwise|avoids?|prevents?|workaround|hack|due|must|never|cannot|"
    r"can't|won't|unless|until|instead|intentional(?:ly)?|deliberate(?:ly)?|purpose|needs?|needed|"
    r"requires?|bug|breaks?|too|unsafe|safety|race|deadlocks?|fixme|todo|xxx|why|"
    r"weil|sonst|wegen|damit|porque|evitar?|parce|sinon|car|perché|omdat|потому|иначе|чтобы)\b"
    r"|^\w+: \w+ \w+ \w+ \w|因为|否则|避免|防止|ため|ので|때문"
)
_ENOUGH_WORDS, _ENOUGH_WITH_REASON = 7, 3
_LONGEST_CODE = 200


def is_block(written: str) -> bool:
    """Whether it has a closing mark, rather than ending with its line."""
    return "\n" in written or bool(_OPENING.match(written) and _CLOSING.search(written[-8:]))


def without_marks(written: str, is_docstring: bool) -> list[str]:
    """Line for line."""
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
    bare = [line.lstrip() for line in rest]
    if not quote and all(line[:1] in "*" for line in bare):
        rest = [line[1:] for line in bare]
    return [first.strip(), *dedent(rest)]


def dedent(lines: list[str]) -> list[str]:
    margin = min((len(line) - len(bare) for line in lines if (bare := line.lstrip())), default=0)
    return [line[margin:].rstrip() for line in lines]


def prose_lines(lines: list[str]) -> list[str]:
    """The lines with licences, directives and dividers blanked; none if the rest says nothing."""
    kept, prose, code, is_banner = [], [], 0, False
    for line in without_licence(lines):
        bare = line.strip()
        if not bare:
            line = ""
        elif _DIRECTIVE.match(bare):
            reason = _DIRECTIVE_REASON.search(bare[: 2 * _LONGEST_CODE])
            line = reason[reason.lastindex or 0] if reason else ""
            prose.append(line)
        elif bare[0] in _RULE_MARKS and (_RULE.match(bare) or _RULE.match(bare[-3:])):
            line, is_banner = bare.strip(_RULE_MARKS), True
            prose.append(line)
        elif len(prose) < 8 and len(bare) <= _LONGEST_CODE and _CODE.match(bare):
            code += 1
        else:
            prose.append(bare)
        kept.append(line)
    enough = _ENOUGH_WORDS * (2 if is_banner or code > len(prose) else 1)
    return kept if _says_something(" ".join(prose)[:1000], enough, is_banner) else []


def _says_something(prose: str, enough: int, is_banner: bool) -> bool:
    words = len(_WORD.findall(prose))
    if words < enough and not prose.isascii():
        words += len(_UNSPACED.findall(prose)) * 2 // 3
    if words >= enough:
        return True
    return not is_banner and words >= _ENOUGH_WITH_REASON and bool(_REASON.search(prose.lower()))
