"""What an agent is asked, and the entries that its reply names."""

import re

TASK = """\
This folder holds a project's decision records: Markdown files of entries, each under a heading \
of its own. Where there is an index.md, it lists the files beside it. Find the entry or entries \
that answer the question below. Read only inside this folder, and change nothing.
{code}{tools}
End your reply with one line for each such entry, best first, and name no others:
ANSWER: <its Id, or if it has none, its file and a line of it as path:line>
If there is no such entry, end with the line ANSWER: none

<question>
{question}
</question>
"""
CODE = "The folder also holds the project's code.\n"
KTW = """
The command `ktw` searches the entries. Its lines start with a short id, which serves as the Id.
  ktw find "some words" [--type T] [--status S] [--evidence E] [--topic T] [-n N]
      the best matches first; with filters and no words, every match
  ktw show ID...               entries in full
  ktw graph ID [--up|--down]   what it cites or replaced; what cites or replaces it
  ktw index [--topic T]        every entry
"""

_MAX_NAMES = 2_000
_ANSWER = re.compile(r"^[ \t>*_`#\d.)-]{0,20}answer[*_`]{0,3}:(.*)", re.IGNORECASE | re.MULTILINE)
_ID = re.compile(r"(?<![\w/#.-])[0-9a-f]{8}[0-9a-f-]*(?![\w/-]|\.\w)", re.IGNORECASE)
_PLACE = re.compile(r"([^`*<>\[\]()]+?\.(?:md|markdown))(?:(?::L?|#L)(\d+)|(#[\w-]+))?", re.I)


def prompt_for(question: str, *, has_ktw: bool, has_code: bool = False) -> str:
    return TASK.format(code=CODE * has_code, tools=KTW * has_ktw, question=question)


def names_in(reply: str) -> list[str]:
    """Ids, `path:line` and `path#anchor`, without the Markdown and remarks around them."""
    names = []
    for line in _ANSWER.findall(reply)[:_MAX_NAMES]:
        text = line[:1_000].strip(" \t\r*_`<>")
        if ids := _ID.findall(text):
            names += [one.lower() for one in ids]
        elif place := _PLACE.search(text):
            path, number, anchor = place.groups("")
            names.append(path.strip() + (f":{number}" if number else anchor))
        elif text and not re.match(r"none\b", text, re.IGNORECASE):
            names.append(text)
    return list(dict.fromkeys(names))
