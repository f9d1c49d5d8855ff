import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktw_tui.core.model.entry import prose_of
from ktw_tui.core.project.linter import unique_anchors
from ktw_tui.core.sources.docs import markdown
from ktw_tui.core.sources.docs.formats import SUFFIXES, as_markdown
from ktw_tui.core.sources.docs.reading import parse_notes
from ktw_tui.core.sources.docs.splitting import MAX_LINES, SPLIT_LINES, SPLIT_WORDS
from ktw_tui.core.system.markdown import structure
from ktw_tui.core.system.markdown.blocks import HEADING, MarkdownDocument
from ktw_tui.core.system.markdown.front_matter import front_matter_title, read_front_matter
from ktw_tui.core.system.markdown.titles import Titles


def notes(text, path="a.md"):
    return parse_notes(text, path).records


def sections(text, path="a.md"):
    return [(one.title, one.anchor, one.line, one.end_line) for one in notes(text, path)]


def prose(record):
    return prose_of(record.text, record.metadata_lines)


def joined(pieces, separator="", **limits):
    return st.lists(st.sampled_from(pieces), **limits).map(separator.join)


MARGINS = [
    "",
    "",
    "",
    "",
    "",
    " ",
    "  ",
    "   ",
    "    ",
    "\t",
    "> ",
    ">",
    "- ",
    "1. ",
    "2) ",
    "-   ",
]
BLOCKS = [
    *["", "", "", "word", "word", "# A", "## B ##", "###\xa0C", "#", "#no", "####### no"],
    *["===", "---", "-", "***", "- - -", "```", "````", "```sh", "``` `", "~~~", "1.", "* a"],
    *["<!--", "-->", "<!-- a -->", "<div>", "</div>", "<pre>", "</pre>", "<b>", "<b>a</b>"],
    *["<?", "?>"],
]
TABLE = "a | b\n--|--"
LINE = st.tuples(st.sampled_from(MARGINS), st.sampled_from(BLOCKS)).map("".join)


@settings(max_examples=500)
@given(st.lists(LINE | st.sampled_from([f"\n{TABLE}", "\n[a]: /b"]), max_size=14).map("\n".join))
def test_markdown_headings_are_those_of_markdown_it(text):
    document = MarkdownDocument(text)
    expected = [
        (document.plain(block.source), block.level, block.start, block.end)
        for block in document.blocks
        if block.kind == HEADING
    ]
    assert [one[:4] for one in markdown.outline(text, text.split("\n")).headings] == expected


def test_past_the_parsers_limit_headings_at_the_margin_are_still_found(monkeypatch):
    monkeypatch.setattr(structure, "MAX_PARSED", 40)
    text = "One\n===\n\nText.\n\n" + "word\n" * 10 + "---\n\n```\n# No\n```\n# Two\nText.\n"
    assert [one.title for one in notes(text)] == ["One", "Two"]


def test_a_long_quote_whose_lines_lack_their_mark_is_one_paragraph_and_no_heading():
    blocks = MarkdownDocument("> a\n" + "b\n" * 30 + "---\n# C").blocks
    assert [block[::2] for block in blocks] == [("paragraph", 0, 0), (HEADING, 32, 1)]


INLINE = [*"`*_[]()<>&\\~!:. aé1", "**", "~~", "`a`", "[a]", "[b]", "(c)", "&amp;", "<b>", "**a**"]


@settings(max_examples=500)
@given(joined(INLINE, max_size=10))
def test_titles_are_those_of_markdown_it(source):
    text = "[A]: /target\n"
    assert Titles(text).plain(source) == MarkdownDocument(text).plain(source)


@given(joined(["title: ", "Title: ", "a: ", "\n", "b", " ", *"\"':#[-", "\t", "é"], max_size=10))
def test_the_front_matter_title_is_that_of_yaml(fields):
    text = f"---\ntitle: {fields}\n---\n"
    assert front_matter_title(text) == read_front_matter(text).fields.get("title", [""])[0]


@given(st.lists(joined(["a", "B", "-1", " ", "?", "É", "İ"]).map(str.split).map(" ".join)))
def test_anchors_are_those_of_the_linter(titles):
    text = "".join(f"## {title}\nText.\n" for title in titles)
    assert [one.anchor for one in notes(text)] == unique_anchors(titles)


def test_an_html_heading_starts_a_note_under_the_anchor_that_links_use():
    text = (
        '# FAQ\nAsk.\n\n<h3 name="config">\nIs there a <code>config</code>\nfile &amp; more?\n'
        "</h3>\n\nYes.\n\n<div><H2>Why</H2> Because.</div>\n"
    )
    assert sections(text) == [
        ("FAQ", "faq", 1, 3),
        ("Is there a config file & more?", "config", 4, 10),
        ("Why", "why", 11, 11),
    ]
    assert prose(notes(text)[1]) == "Yes."
    assert "Because." in prose(notes(text)[2])


def test_an_html_heading_leaves_markdown_its_anchors():
    text = 'Text.\n\n<h1 id="a">X</h1>\nOne.\n\n<h2>Use</h2>\nTwo.\n\n## Use\nThree.\n'
    assert [one.anchor for one in notes(text)] == ["a", "a-1", "use-1", "use"]


@pytest.mark.parametrize("path", ["a.md", "a.mdx"])
@pytest.mark.parametrize(
    "hiding",
    [
        "```html\n{}\n```",
        "- item\n\n  ```\n  {}\n  ```",
        "`{}`",
        "<code>{}</code>",
        "<pre>\n{}\n</pre>",
        "<!--\n\n{}\n-->",
        "<div> <!--\n\n{}\n-->\n</div>",
    ],
)
def test_an_html_heading_in_code_or_a_comment_is_none(hiding, path):
    text = f"# A\nText.\n\n{hiding.format('<h2>No</h2>')}\n\n<h2>B</h2>\nText.\n"
    assert [one.title for one in notes(text, path)] == ["A", "B"]


MDX = """---
title: Guide
---
import Tabs from '@theme/Tabs';
export const meta = {
  a: 1,

  b: 2,
};

import duties are prose.

<Tabs>
    ## Inside {#in}
    Text.
    ```sh
    # no
    ```
</Tabs>
{/*
## No
*/}
"""


def test_mdx_has_headings_inside_tags_and_imports_that_are_no_prose():
    assert sections(MDX, "a.MDX") == [("Guide", "guide", 11, 13), ("Inside", "in", 14, 22)]
    assert prose(notes("# A\n\nimport B from './b'\n\nText.\n", "a.mdx")[0]) == "Text."


RST = """.. A licence.

========
 Manual
========

An example::

    No
    ==

.. include:: other.rst

The ``run`` :ref:`step <a>`
===========================
Text.

----

Deeper
~~~~
.. code-block:: rst

   No
   --

Next
====

=== ===
a   b
=== ===
"""


@pytest.mark.parametrize("path", ["a.rst", "a.REST"])
def test_rst_levels_follow_the_order_of_their_styles(path):
    assert sections(RST, path) == [
        ("Manual", "manual", 3, 13),
        ("The run step", "the-run-step", 14, 19),
        ("Deeper", "deeper", 20, 26),
        ("Next", "next", 27, 32),
    ]
    records = notes(RST, path)
    assert [one.heading_trail for one in records[2:]] == ["Manual › The run step", "Manual"]
    assert "include" not in prose(records[0])


def test_an_rst_title_field_names_the_document():
    assert parse_notes("Number: 1\nTitle: Queues\n\nWhy\n===\nText.\n", "a.rst").title == "Queues"


ASCIIDOC = """= Manual
:toc:

Text.

[source,sh]
----
== No
----

////
== No
////

[[set-up]]
== The *first* `run`
====
== No
====

Old style
~~~~~~~~~
Text.
"""


@pytest.mark.parametrize("path", ["a.adoc", "a.AsciiDoc"])
def test_asciidoc_has_no_headings_in_delimited_blocks(path):
    assert sections(ASCIIDOC, path) == [
        ("Manual", "manual", 1, 14),
        ("The first run", "set-up", 15, 20),
        ("Old style", "old-style", 21, 23),
    ]
    assert as_markdown(prose(notes(ASCIIDOC, path)[0]), path) == "Text.\n\n```sh\n== No\n```"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "# A\n[![CI](https://a/b.svg)](https://a) ![x][y]\n\n[y]: https://a\n"),
        ("a.md", '<p align="center">\n<a href="b"><img src="a.png"></a>\n</p>\n'),
        ("a.md", "## Contents\n<!-- toc -->\n1. [A](#a)\n   - [B `[c]`](#b)\n"),
        ("a.rst", "|ci| |docs|\n\n.. |ci| image:: a.svg\n\n.. toctree::\n\n   usage\n"),
        ("a.adoc", ":toc:\n\nimage:a.svg[CI]\n\n* <<a,A>>\n"),
    ],
)
def test_badges_and_tables_of_contents_are_no_notes(path, text):
    assert notes(text, path) == []


def test_a_bare_heading_and_links_in_prose_are_notes():
    text = "## Empty\n\n## Links\n- [A](#a) is why.\n## Elsewhere\n[B](b.md)\n"
    assert [one.title for one in notes(text)] == ["Empty", "Links", "Elsewhere"]


@pytest.mark.parametrize(
    "block",
    ["Word.\n\n", "- Word,\n  and more.\n", "word " * 99 + "\n\n", "Word\n```\na\n\n- b\n```\n\n"],
)
def test_a_long_section_is_split_evenly_between_blocks(block):
    *parts, last = notes(f"# Long\n\n{block * 100}# Long 2\nText.\n")
    assert [one.anchor for one in (*parts[:2], last)] == ["long", "long~2", "long-2"]
    assert {(one.title, one.heading_trail) for one in parts} == {("Long", "Long")}
    assert all(prose(one).startswith(block.rstrip()) for one in parts)
    sizes = [one.end_line - one.line + 1 for one in parts]
    assert max(sizes) <= min(2 * min(sizes), SPLIT_LINES * 1.2)
    assert max(len(one.text.split()) for one in parts) <= SPLIT_WORDS * 1.2


@pytest.mark.parametrize("opening", ["```\n", "a | b\n-|-\n", ""])
def test_one_huge_block_is_cut_too(opening):
    parts = notes("# A\n" + opening + "a | b\n" * 1000)
    assert all(MAX_LINES / 2 < one.end_line - one.line + 1 <= MAX_LINES for one in parts)


def test_a_heading_too_long_for_a_title_stays_prose():
    assert "needle" in prose(notes("word " * 1000 + "needle\n---\nText.\n")[0])


ANY_LINE = st.sampled_from(
    [
        *BLOCKS,
        *["<h2>A</h2>", "<h3 id='a'>", "</h3>", "== A", "----", "[[a]]", "[source]", "A\n====="],
        *["a::", "   b", ".. note::", "{/*", "export const a = {", "\f", "x\n" * 70, "\n" * 160],
    ]
)


@settings(max_examples=300)
@given(st.lists(ANY_LINE | st.just("\nprose\n")).map("\n".join), st.sampled_from(SUFFIXES))
def test_notes_are_short_distinct_and_hold_the_source_as_written(text, suffix):
    lines = text.split("\n")
    records = notes(text, f"a{suffix}")
    assert len({one.anchor for one in records}) == len(records)
    end = 0
    for one in records:
        assert end < one.line <= one.end_line < one.line + MAX_LINES
        assert one.text == "\n".join(lines[one.line - 1 : one.end_line]).rstrip()
        assert isinstance(as_markdown(prose(one), f"a{suffix}"), str)
        end = one.end_line


@pytest.mark.parametrize(
    ("path", "headings"),
    [
        ("a.md", ["# A", "### B", "<h2>C</h2>", "```\n# D\n\nprose\n```"]),
        ("a.mdx", ["# A", "<Tab>\n  ## B", "import A from 'a'"]),
        ("a.rst", ["A\n===", "B\n---", ".. _label:", "prose::\n\n  prose"]),
        ("a.adoc", ["= A", "[#b]\n=== B", "----\nprose\n----"]),
    ],
)
@given(data=st.data())
def test_every_line_of_prose_is_in_exactly_one_note(path, headings, data):
    text = data.draw(joined([*headings, "prose", "prose\n" * 170, "- prose\n" * 40], "\n\n"))
    assert sum(prose(one).count("prose") for one in notes(text, path)) == text.count("prose")


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.md", "Run::\n\n    ``a``", "Run::\n\n    ``a``"),
        ("", "Run::\n\n    ``a``", "Run::\n\n    ``a``"),
        ("a.rst", "Run::\n\n    a\n      ``b``\n\nDone.", "Run:\n```\na\n  ``b``\n```\n\nDone."),
        ("a.rst", ".. code:: sh\n   :name: a\n\n   ```", "````sh\n```\n````"),
        ("a.rst", ".. note::\n\n    Mind it.", "**Note:**\n\n   Mind it."),
        (
            "a.rst",
            "``a_`` :func:`~b.c` :ref:`d <e>` `f\n<https://g>`_ Python_ :pep:`8` __init__",
            "`a_` `c` d f Python PEP 8 __init__",
        ),
        ("a.adoc", "....\n*a*\n....\n\n  b", "```\n*a*\n```\n\n```\n  b\n```"),
        (
            "a.adoc",
            ".Steps\n. *Do* https://a[this] <<b,now>>\n** `+c+` xref:d.adoc[e] a[0]",
            "**Steps**\n1. **Do** this now\n   - `c` e a[0]",
        ),
    ],
)
def test_prose_is_shown_as_markdown(path, source, expected):
    assert as_markdown(source, path) == expected


def test_an_ordinary_document_is_read_without_the_slow_imports():
    script = (
        "import sys; from ktw_tui.core.sources.docs.reading import parse_notes;"
        r"print(parse_notes('---\ntitle: A\n---\n## `b` & [c](d)\nE.', 'a.md').title,"
        "*{'yaml', 'markdown_it', 'ktw_lint'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "A\n"
