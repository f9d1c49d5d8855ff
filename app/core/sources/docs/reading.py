"""Any other Markdown, one entry a section."""

import posixpath

from ...context.linter import unique_anchors
from ...model.entry import NOTE, Parsed, Record
from ..markdown import HEADING, Block, Document


def parse_notes(text: str, path: str) -> Parsed:
    document = Document(text)
    lines = document.lines
    headings = [
        block._replace(source=document.plain(block.source))
        for block in document.blocks
        if block.kind == HEADING
    ]
    title = next(
        (heading.source for heading in headings if heading.level == 1 and heading.source),
        document.front_matter.get("title", [posixpath.splitext(posixpath.basename(path))[0]])[0],
    )
    anchors = unique_anchors([*(heading.source for heading in headings), title])
    sections = list(zip(headings, anchors, strict=False))
    opening = range(document.body_start, headings[0].start if headings else len(lines))
    if (start := next((at for at in opening if lines[at].strip()), None)) is not None:
        sections.insert(0, (Block(HEADING, title, start, start, level=1), anchors[-1]))

    records = []
    above: list[Block] = []
    for at, (heading, anchor) in enumerate(sections):
        following = sections[at + 1][0] if at + 1 < len(sections) else None
        end = following.start if following else len(lines)
        above = [parent for parent in above if parent.level < heading.level]
        trail = " › ".join(dict.fromkeys([title, *(parent.source for parent in above)]))
        above.append(heading)
        is_empty = not any(line.strip() for line in lines[heading.end : end])
        if is_empty and following and following.level > heading.level:
            continue  # Its words are found through the trail of the sections under it.
        records.append(
            Record(
                title=heading.source or title,
                anchor=anchor,
                line=heading.start + 1,
                end_line=end,
                text="\n".join(lines[heading.start : end]).rstrip(),
                metadata_lines=range(heading.end - heading.start),
                heading_trail=trail,
                types=[NOTE],
            )
        )
    return Parsed(title, records)
