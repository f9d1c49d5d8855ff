"""Telling explanatory comments from directives, dividers, labels and commented-out code."""

import re

from .licences import without_licence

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
    | Created\ by\ .{1,60}\ on\ \d++[/.-]\d++[/.-]\d++\.?$
    """
)
_XML_DOC = r"</?(?:summary|remarks|para|param|returns|value|exception|example)\b"
_XML_WRAPPER = re.compile(r"^\s*<(?:summary|remarks|para)>|</(?:summary|remarks|para)>\s*$")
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
    | (?:if|elif|while)\ (?:\[\[?|!)\ | (?:if|elif|for|while|until)\ .*;\ ?(?:then|do)$
    | (?:echo|puts|printf?|require(?:_relative)?|source)\ (?:-\w\ )?["'$] | export\ [A-Z_]++=
    | (?:guard|if)\ (?:let|var)\ \w++\ = | (?:let|var|val|const)\ (?:mut\ )?\w++\ =\ \S
    | (?:sudo\ )?(?:curl|wget|rm|cp|mv|mkdir|chmod|tar|apt-get)\ (?:install\ )?-\w.*(?:&&|\|)
    | (?i:select\ .*\ from|insert\ into|delete\ from|(?:create|alter|drop)\ (?:table|index))\ .*;$
    | (?:-\ )?["']?[a-z_][\w.-]*+["']?:(?:\ \S++)?$ | -\ (?:run|uses|name):
    | .*+(?:(?<=[)\]}'"];)(?<![a-z]{3}\);)|(?<=[{(\[])|(?<==>))
    """
)
_AFTER_CODE = re.compile(r"\s(?://|#|--) (.+)")
_WORD = re.compile(r"(?<![^\s>])[(\"'`*]*+[^\W\d_]")
_UNSPACED = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]"
_REASON = re.compile(
    r"\b(?:because|since|so|otherwise|avoids?|prevents?|workaround|hack|due|must|never|cannot|"
    r"can't|won't|don't|do not|unless|until|instead|intentional(?:ly)?|deliberate(?:ly)?|purpose|"
    r"needs?|needed|requires?|bug|breaks?|too|unsafe|safety|race|deadlocks?|fixme|todo|xxx|why|"
    r"rel(?:y|ies) on|depends? on|assumes?|"
    r"weil|sonst|wegen|damit|porque|evitar?|parce|sinon|car|perché|omdat|потому|иначе|чтобы)\b"
    r"|^\w+: \w+ \w+ \w+ \w|因为|否则|避免|防止|ため|ので|때문"
)
_NARRATES = re.compile(
    r"(?:should|verify|check|get|set|return|create|build|add|remove|delete|update|read|write|load|"
    r"save|parse|run|call|test|make|find|extract|compute|simulate|mock|seed|start|stop|step|now|"
    r"send|wait|advance|register|record|list|count|convert|generate|initiali[sz]e|format|clean|"
    r"assert|expect|whether|first|second|then|\d+[.)])s?(?![\w:-])"
)
"""Starts a comment that tells what the code does, which takes more words to be worth keeping."""
_WORDS_WITH_REASON, _WORDS_NOT_IN_ENGLISH, _WORDS, _WORDS_IN_A_LABEL = 3, 4, 7, 14
_LONGEST_CODE = 200
_OPENING_LINES = 3
"""After this much prose, code is an example and not a leftover."""


def prose_lines(lines: list[str]) -> list[str]:
    """The lines with licences, directives and dividers blanked; none if the rest says nothing."""
    kept: list[str] = []
    prose: list[str] = []
    code, code_indent, is_banner = 0, _LONGEST_CODE, False
    if len(lines) == 1 and lines[0].isascii() and lines[0].strip().count(" ") < 2:
        return []
    for line in without_licence(lines):
        if "<" in line:
            line = _XML_WRAPPER.sub("", line)
        bare = line.strip()
        if not bare:
            line = ""
        elif _DIRECTIVE.match(bare):
            reason = _DIRECTIVE_REASON.search(bare[: 2 * _LONGEST_CODE])
            line = reason[reason.lastindex or 0] if reason else ""
            prose += [line] if line else []
        elif bare[0] in _RULE_MARKS and (_RULE.match(bare) or _RULE.match(bare[-3:])):
            line, is_banner = bare.strip(_RULE_MARKS), True
            prose += [line] if line else []
        elif len(prose) >= _OPENING_LINES and not code:
            prose.append(bare)
        elif (indent := line.index(bare[0])) > code_indent or _is_code(bare):
            code, code_indent = code + 1, min(indent, code_indent)
            prose += _AFTER_CODE.findall(bare)
        else:
            code_indent = _LONGEST_CODE
            prose.append(bare)
        kept.append(line)
    is_label = is_banner or code > len(prose)
    return kept if prose and _says_something(" ".join(prose)[:1000], is_label) else []


def _is_code(line: str) -> bool:
    return len(line) <= _LONGEST_CODE and bool(_CODE.match(line)) and not re.match(_XML_DOC, line)


def _says_something(prose: str, is_label: bool) -> bool:
    if not is_label and len(prose) > 160 and prose.count(" ") > 2 * _WORDS_IN_A_LABEL:
        return True
    words, enough = len(_WORD.findall(prose)), _WORDS
    if words >= _WORDS_IN_A_LABEL:
        return True
    if not prose.isascii() and any(letter > "\xbf" and letter.isalpha() for letter in prose):
        words += len(re.findall(_UNSPACED, prose)) // 2
        enough = _WORDS_NOT_IN_ENGLISH
    if words < (_WORDS if is_label else _WORDS_WITH_REASON):
        return False
    prose = prose.lower()
    if is_label or _NARRATES.match(prose):
        enough = _WORDS_IN_A_LABEL
    return words >= enough or bool(_REASON.search(prose))
