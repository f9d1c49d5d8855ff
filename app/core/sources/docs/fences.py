"""Writing lines of code as a Markdown fence."""

import re


def fenced(lines: list[str], language: str = "", margin: str = "") -> list[str]:
    """The fence is longer than any run of backticks in the code."""
    longest = max(map(len, re.findall("`+", "\n".join(lines))), default=0)
    fence = "`" * max(3, longest + 1)
    language = language if re.fullmatch(r"[\w+#-]+", language) else ""
    return [margin + line if line else "" for line in (fence + language, *lines, fence)]
