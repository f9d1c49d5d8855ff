"""One entry cut out of its topic file, so that editing it does not parse all the others."""

from typing import NamedTuple

from ...model.entry import Hit
from ...project.edits import Edit
from ...project.project_file import ProjectFile
from ...system.line_edits import with_ends


class TopicPart(NamedTuple):
    """Some lines of a file, as a file of their own, and the text around them."""

    file: ProjectFile
    first_line: int = 1
    above: str = ""
    below: str = ""

    def edited(self, text: str | None) -> Edit:
        """The edit of the whole file that replaces these lines."""
        if text is None or self.file.text is None:
            return self.file.edited(text)
        whole = self.file._replace(text=self.above + self.file.text + self.below)
        return whole.edited(self.above + text + self.below)


def part_with(file: ProjectFile, hit: Hit) -> TopicPart:
    """The entry and the heading that ends it. The whole file, if they read differently alone."""
    lines = with_ends(file.text or "")
    start, end = hit.line - 1, hit.end_line + 1
    above, own, below = map("".join, (lines[:start], lines[start:end], lines[end:]))
    shows_line_end = "\n" in own
    if not shows_line_end or _opens_comment(above) or _opens_comment(own):
        return TopicPart(file)
    return TopicPart(file._replace(text=own), hit.line, above, below)


def _opens_comment(text: str) -> bool:
    return text.rfind("<!--") > text.rfind("-->")
