"""The structure of an MDX text: Markdown with imports and JSX, in which no indent means code."""

import re

from markdown_it.rules_block import StateBlock

from .parser import block_parser
from .structure import Structure, add_tokens

_MODULE_CODE = re.compile(
    r"import\s++(?:[{*\"']|[\w$]++\s*+(?:,\s*+[{*]|from\s++[\"'])|type\s++\{)"
    r"|export\s++(?:[{*]|(?:const|let|var|default|function|async|class)\b)"
)
_COMMENT_ENDS = {"{/*": "*/", "<!--": "-->"}
_ITEM_BEFORE_FENCE = re.compile(r"^(?:[-+*]|\d{1,9}[.)]) +(?=```|~~~)")
_LONE_TAG = re.compile(r"</?[A-Z][\w.]*+ */?>")


def read_mdx(lines: list[str], first_line: int) -> tuple[Structure, set[int]]:
    """Also the lines that are no prose: imports, exports and tags that stand alone."""
    found, hidden = Structure([], [], [], []), set[int]()
    bare = [_ITEM_BEFORE_FENCE.sub("", line.replace("\xa0", " ").strip()) for line in lines]
    bare[:first_line] = [""] * first_line
    tokens = _PARSER.parse("\n".join([*bare, ""]), {"lines": lines})
    add_tokens(found, tokens, 0)
    for token in tokens:
        span = range(*token.map or (0, 0))
        if token.type == "mdx_comment":
            found.raw_html.append(span)
        elif token.type == "mdx_tag":
            found.tag_lines.extend(span)
        elif token.type == "mdx_code":
            hidden.update(span)
    return found, hidden


def _mdx_rule(state: StateBlock, start: int, stop: int, is_in_paragraph: bool) -> bool:
    """markdown-it's block rule for what MDX adds."""
    lines = state.env["lines"]
    line, end = lines[start].strip(), start + 1
    if closer := _COMMENT_ENDS.get(line[:3]) or _COMMENT_ENDS.get(line[:4]):
        kind = "mdx_comment"
        end = next((at + 1 for at in range(start, stop) if closer in lines[at]), stop)
    elif not is_in_paragraph and _MODULE_CODE.match(lines[start]):
        kind, end = "mdx_code", _module_code_end(lines, start)
    elif line.startswith("<"):
        kind = "mdx_code" if _LONE_TAG.fullmatch(line) else "mdx_tag"
    else:
        return False
    if not is_in_paragraph:
        state.push(kind, "", 0).map = [start, end]
        state.line = end
    return True


def _module_code_end(lines: list[str], start: int) -> int:
    """It ends at a blank line, unless a bracket or a template string is still open."""
    depth = backticks = 0
    first_blank = 0
    for at in range(start, len(lines)):
        line = lines[at]
        if not line.strip():
            if depth <= 0 and backticks % 2 == 0:
                return at
            first_blank = first_blank or at
        elif first_blank and backticks % 2 == 0 and (line[0].isalpha() or line[0] == "#"):
            # Code inside brackets is indented, so a bracket in a string was counted.
            return at
        depth += sum(map(line.count, "{[(")) - sum(map(line.count, "}])"))
        backticks += line.count("`")
    return len(lines)


_PARSER = block_parser().disable("html_block")
_PARSER.block.ruler.before("table", "mdx", _mdx_rule, {"alt": ["paragraph", "blockquote"]})
