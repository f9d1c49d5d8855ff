import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktw_tui.core.sources.comments import syntax
from ktw_tui.core.sources.comments.languages import LANGUAGES, has_comments
from ktw_tui.core.sources.comments.reading import parse_comments
from ktw_tui.core.sources.comments.thinning import thinned

WHY = "Waits because the server drops the first call"
NOT = "This one is only text because it is quoted"


def read(path, source):
    return parse_comments(source.replace("WHY", WHY).replace("NOT", NOT), path).records


def texts(path, source):
    return [record.text for record in read(path, source)]


TITLES = [
    ("a.py", "x = '# NOT'\nclass Q:\n    # WHY\n    @cache\n    def push(self): ...\n", "Q.push"),
    ("a.py", "class Q:\n    def push(\n        self,\n    ):\n        '''WHY'''\n", "Q.push"),
    ("a.py", 'import os\nLIMIT = 5\n"""WHY"""\n', "LIMIT"),
    ("a.ts", "x(`\n// NOT\n`);\n/** WHY */\nexport const retry = () => 1;\n", "retry"),
    ("a.ts", "interface Options {\n  wait: number; // WHY\n}\n", "Options.wait"),
    ("a.ts", "class Q {\n  // WHY\n  @log()\n  push() {}\n}\n", "Q.push"),
    ("a.js", "function run() {\n  // WHY\n  const local = /[/*]/;\n}\n", "run"),
    ("a.tsx", "function Page() {\n  return <a>\n// NOT\n{/* WHY */}\n</a>;\n}\n", "Page"),
    ("a.go", "package q\n\n// WHY\n//go:noinline\nfunc (q *Q) Push() {}\n", "Q.Push"),
    ("a.go", "package q\n\n// WHY\ntype Q struct{}\n", "Q"),
    ("a.rs", "impl Q {\n    /// WHY\n    #[inline]\n    fn push() {}\n}\n", "Q.push"),
    ("A.java", "class Q {\n  /**\n   * WHY\n   */\n  @Override\n  void push() {}\n}\n", "Q.push"),
    ("a.c", 'char *s = "/* NOT */";\n/* WHY */\nstatic char *push(void) {}\n', "push"),
    ("a.c", "#include <a.h>\n#define LIMIT 5 // WHY\n", "LIMIT"),
    ("a.c", "#include <a.h>\n/* WHY */\ntypedef struct { int a; } Q;\n", "Q"),
    ("a.h", "class Q {\n public:\n  // WHY\n  void push();\n};\n", "Q.push"),
    ("a.cc", "int a;\n// WHY\ntemplate <class T>\nT &ns::Q<T>::push() {}\n", "Q.push"),
    ("a.cs", "class Q {\n  /// WHY\n  [Obsolete]\n  void Push() {}\n}\n", "Q.Push"),
    ("a.rb", "class Q\n  # WHY\n  def push\n    '# NOT'\n  end\nend\n", "Q.push"),
    ("a.rb", "=begin\nWHY\n=end\ndef push; end\n", "push"),
    ("a.php", "<?php\nclass Q {\n  # WHY\n  #[Pure]\n  function push() {}\n}\n", "Q.push"),
    ("a.kt", "package a\n\nimport b.C\n\n/** WHY */\nfun push() {}\n", "push"),
    ("a.swift", "extension Q {\n  /// WHY\n  func push() -> Int { 1 }\n}\n", "Q.push"),
    ("a.sh", "cat <<E\n# NOT\nE\n# WHY\ndo-push() { :; }\n", "do-push"),
    ("bin/run", "#!/usr/bin/env -S python3.12 -u\n# WHY\ndef push(): ...\n", "push"),
    ("a.YML", "a: 'b # NOT'\nrun: |\n  # NOT\n\n  -- NOT\n# WHY\nwait: 5\n", "wait"),
    ("a.yml", "steps:\n- run: >-\n    # NOT\n  # WHY\n  wait: it's\n", "wait"),
    ("a.yml", "a: it's\nurl: http://a/#NOT\nwait: 5 # WHY\n", "wait"),
    ("a.yml", "# WHY\nwait: 5\n", "wait"),
    ("a.yml", "# WHY\n\nwait: 5\n", "a.yml"),
    ("a.toml", 'a = """\n# NOT\n"""\n# WHY\n[tool.q]\n', "tool.q"),
    ("a.sql", "SELECT '-- NOT';\n-- WHY\nCREATE UNIQUE INDEX by_day ON a (b);\n", "by_day"),
    ("Dockerfile.dev", "FROM a\nRUN echo # NOT\n# WHY\nENV WAIT=5\n", "ENV WAIT"),
    ("GNUmakefile", "a:\n\techo '# NOT'\n# WHY\npush: a\n", "push"),
    ("CMakeLists.txt", 'set(A "# NOT")\n# WHY\noption(WAIT "" ON)\n', "WAIT"),
    ("a.ini", "[a]\nurl = a#NOT\n; WHY\nwait = 5\n", "wait"),
    ("a.tf", 'a = "// NOT"\n# WHY\nresource "queue" "jobs" {\n}\n', "queue.jobs"),
    ("a.lua", "a = [[\n-- NOT\n]]\n--[[ WHY ]]\nlocal function push() end\n", "push"),
    ("a.hs", "a = b --> NOT\n-- | WHY\npush :: Int\n", "push"),
    ("a.ex", 'a = "# NOT"\n@doc """\nWHY\n"""\ndef push do\n', "push"),
    ("a.erl", 'a() -> "% NOT".\n%% WHY\npush() -> ok.\n', "push"),
    ("a.clj", '(def a "; NOT")\n;; WHY\n(defn push [])\n', "push"),
    ("a.css", "#NOT {}\n/* WHY */\n.queue a {\n}\n", ".queue a"),
    ("a.scss", "a { b: url(//NOT) }\n// WHY\n$wait: 5;\n", "$wait"),
    ("a.vue", "<p>// NOT</p>\n<script>\n// WHY\nrun('<!-- NOT -->')\n</script>\n", "a.vue"),
    ("a.xml", "<a><![CDATA[<!-- NOT -->]]>\n<!-- WHY -->\n<wait/></a>\n", "wait"),
    ("a.ps1", "$a = '# NOT'\n<# WHY #>\nfunction Push-Q {}\n", "Push-Q"),
]


@pytest.mark.parametrize(("path", "source", "title"), TITLES)
def test_a_comment_is_titled_by_its_symbol_and_a_string_is_no_comment(path, source, title):
    assert has_comments(path)
    assert [(one.title, one.text) for one in read(path, source)] == [(title, WHY)]


@pytest.mark.parametrize("path", ["a.md", "Dockerfile.MD", "a.rst", "a.json", "a.png", "a.b/c.csv"])
def test_documents_and_data_have_no_comments(path):
    assert not has_comments(path)
    assert not read(path, "#!/bin/sh\n# WHY\n")


def test_a_file_with_no_suffix_needs_a_known_interpreter():
    assert not read("LICENSE", "# WHY\n")
    assert not read("run", "#!/bin/unknown\n# WHY\n")


@pytest.mark.parametrize(
    "comment",
    [
        "Retry: the API drops the first call",
        "Sorted so diffs stay small",
        "Keep sorted: bsearch relies on it",
        "The vendor rejects batches above fifty rows",
        "Der Server verwirft längere Anfragen",
        "服务器会丢弃第一次请求",
        "最初の呼び出しは失敗するため",
        "The licence server is slow, and copyright checks wait for it",
        "limit = 0 means that the queue may grow without bound",
        "<returns>The vendor rejects batches above fifty rows</returns>",
        "Region names come from the billing export, in upper case",
        "Use it like this, or the lock is held for ever:\n  with_lock(run);",
    ],
)
def test_what_says_something_is_kept(comment):
    source = "".join(f"// {line}\n" for line in comment.split("\n"))
    assert texts("a.ts", f"run();\n{source}run();\n") == [comment]


@pytest.mark.parametrize(
    "comment",
    [
        "Helpers",
        "Create the client and add it to the pool",
        "──── Routes for the queue and for its workers ────",
        "==========\nPART TWO: ALL THE THINGS THAT THE QUEUE DOES\n==========",
        "eslint-disable-next-line no-console, no-alert, no-eval, no-undef, no-var, a, b",
        "vim: set ts=2 sw=2 et ai si nu ft=typescript:",
        "#region All the things that the queue does for its workers",
        'if (queue.isFull()) {\n  log("the queue is full so we must wait for it to drain");\n}',
        "const total = price * count + tax - discount + shipping + fee + tip;",
        "Copyright (c) 2020 The Authors. All rights reserved.\nUse of this source code is "
        "governed by a licence that can be\nfound in the root folder of this project.",
        "You should have received a copy of the GNU General Public\nLicense with this program.",
        "This tool is distributed in the hope that it will help,\nbut with no warranty at all.",
        "This program and its materials are made available under the\nterms of the Some License.",
        "This is free and unencumbered software released into the public domain.",
        "Unauthorized copying of this file is strictly prohibited.\nProprietary and confidential.",
        "App.swift\nShop\n\nCreated by A Person on 1/2/20.",
        'if [ -f "$FILE" ]; then\n  rm -rf "$FILE" && echo removed the old file\nfi',
        'puts "the value of the counter is now #{n}"',
        "guard let value = cache[key] else { return nil }\nlet x = try await load(from: url)",
        "select name, mail from users where active = 1 order by name;",
        "File: a.ts\nWebsite: https://example.org\n\nSPDX-License-Identifier: MIT",
    ],
)
def test_what_says_nothing_is_dropped(comment):
    source = "".join(f"// {line}\n" for line in comment.split("\n"))
    assert texts("a.ts", f"run();\n{source}run();\n") == []


@pytest.mark.parametrize(
    "source",
    [
        "/*\n * Copyright 2020 The Authors\n * Licensed under the MIT licence.\n *\n * WHY\n */\n",
        "// Copyright 2020 The Authors\n// WHY\n",
        "/*\n** WHY\n*/\n",
        "// SPDX-License-Identifier: MIT\n// WHY\n",
        "// eslint-disable-next-line no-console -- WHY\n",
        "// @ts-expect-error WHY\n",
        "// ------\n// WHY\n// ------\n",
    ],
)
def test_a_reason_beside_a_licence_directive_or_divider_is_kept(source):
    assert texts("a.ts", source + "run();\n") == [WHY]


SOURCE = """#!/usr/bin/env python
# WHY

import os  # WHY

# WHY
#
#   and this is indented
@cache
def push():
    # WHY
    if os.name:
        wait()
    # WHY
    send()

    done()
"""


def test_each_comment_covers_the_code_that_it_speaks_of():
    records = read("src/q.py", SOURCE)
    assert [(one.title, one.line, one.end_line, one.covers) for one in records] == [
        ("q.py", 2, 2, (1, 17)),
        ("q.py", 4, 4, (4, 4)),
        ("push", 6, 8, (9, 17)),
        ("push", 11, 11, (12, 13)),
        ("push", 14, 14, (15, 15)),
    ]
    assert records[2].text == f"{WHY}\n\n  and this is indented"
    assert {(one.heading_trail, *one.types) for one in records} == {("src/q", "comment")}


def test_anchors_outlast_a_new_comment_above():
    before = [one.anchor for one in read("q.py", SOURCE)]
    assert before[2:] == ["push", "push-waits-because-the", "push-waits-because-the~2"]
    edited = SOURCE.replace("def push():\n", "def push():\n    a()  # Twice, since it may fail\n")
    assert set(before) < {one.anchor for one in read("q.py", edited)}


def test_a_long_comment_is_split_at_paragraphs_or_else_anywhere():
    def spans(source):
        return [(one.line, one.end_line) for one in read("a.sh", source)]

    assert spans(("# WHY\n" * 49 + "#\n") * 3) == [(1, 49), (51, 99), (101, 149)]
    assert spans("# WHY\n" * 200) == [(1, 80), (81, 160), (161, 200)]


def test_deep_nesting_is_read():
    assert texts("a.js", "f(" * 5000 + "// WHY\n" + ")" * 5000) == [WHY]


def test_a_file_that_its_grammar_cannot_cope_with_is_read_by_its_marks():
    records = read("a.sh", "# WHY\npush() { :; }\n" + "a |" * 4000)
    assert [(one.title, one.text) for one in records] == [("a.sh", WHY)]


PIECES = [*"\n\n\r\0\"'`(){}#;%|:= é\ud800", "/*", "*/", "//", "--", "<!--", '"""', "def f", WHY]
PATHS = sorted({path for path, _, _ in TITLES} | {f"a{suffix}" for suffix in LANGUAGES})


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(PATHS))
def test_any_text_gives_entries_within_its_lines(text, path):
    records = parse_comments(text, path).records
    lines = text.count("\n") + 1
    assert len({one.anchor for one in records}) == len(records)
    for one in records:
        assert one.title
        assert one.text.strip()
        assert one.anchor.split() == [one.anchor]
        assert 1 <= one.line <= one.end_line <= lines
        assert 1 <= one.covers[0] <= one.covers[1] <= lines


@pytest.mark.parametrize("between", ["", "\n/// "])
def test_the_tags_around_a_summary_are_not_its_words(between):
    said = "The vendor rejects batches above fifty rows"
    assert texts("a.cs", f"/// <summary>{between}{said}{between}</summary>\nclass A {{}}\n") == [
        said
    ]


_WHY = "// The order matters here, because the lease must be held first."
_CODE = "".join(f"  run(step{n}, {n});\n" for n in range(12))
_FUNCTION = f"function other() {{\n{_CODE}}}\n"


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.ts", f"{_WHY}\n{_FUNCTION}function f() {{\n{_CODE}  {_WHY}\n  const g = () => 1;\n}}"),
        (
            "a.js",
            f"/* {_WHY[3:]} It is\n so, as it shows.\n Like so:\n{_FUNCTION}*/\n{_FUNCTION}",
        ),
        ("a.js", f"if (a) {{\n{_CODE}  b(`\n}}\n{_WHY}\n`);\n}}\n{_WHY}\n{_FUNCTION}"),
        ("a.js", f"function f() {{\n{_CODE}  }} function g() {{\n  h(() => {{\n}});\n{_WHY}\n}}"),
        ("a.rs", f"/* {_WHY[3:]}\n/* b */ c d\ne f g\nfn f() {{\n{_CODE}}}\n*/\nfn g() {{}}\n"),
        ("a.rs", f'{_WHY}\nfn f() {{\n{_CODE}  let s = "a;\n  {_WHY}\n  b;\n{_CODE}  c";\n}}\n'),
        ("a.rs", f"fn f() {{\n {_WHY}\n #[cfg(unix)]\n {{\n{_CODE} }}\n}}\n{_WHY}\nstruct G;\n"),
    ],
)
def test_dropping_code_before_the_parse_changes_no_entry(path, source, monkeypatch):
    found = parse_comments(source, path)
    monkeypatch.setattr(syntax, "THINNED_LANGUAGES", ())
    assert found.records
    assert found == parse_comments(source, path)


def test_code_far_from_any_comment_is_dropped_and_the_lines_keep_their_numbers():
    source = f"{_WHY}\n{_FUNCTION}".encode()
    assert thinned(source, "typescript") == source.replace(_CODE.encode(), b"\n" * 12)
