import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.why.history.diffs import parse_patch
from ktw_tui.core.features.why.lookup.mentions import mentions
from ktw_tui.core.sources.comments.languages import LANGUAGES
from ktw_tui.core.sources.comments.parsing import parse

SCRIPT = """const LIMIT = 5;
export class Queue {
  push(x) { const local = 1; }
  drain = () => { /* 0123abcd */ };
}
export const retry = async () => "89abcdef";
"""
IN_SCRIPT = "LIMIT:1 Queue:2 Queue.push:3 Queue.drain:4 retry:6"
SOURCES = {
    ".py": (
        "LIMIT = 5\nclass Queue:\n    def push(self):\n        local = '89abcdef'  # 0123abcd\n",
        "LIMIT:1 Queue:2 Queue.push:3",
    ),
    ".js": (SCRIPT, IN_SCRIPT),
    ".ts": (
        SCRIPT + "interface Sink { put(): void }\ntype Id = string;\nenum Mode { A }\n",
        f"{IN_SCRIPT} Sink:7 Sink.put:7 Id:8 Mode:9",
    ),
    ".tsx": ("// 0123abcd\nfunction Page() { return <a>89abcdef</a>; }\n", "Page:2"),
    ".go": (
        "package q\nconst A, B = 1, 2\ntype Queue[T any] struct{}\n// 0123abcd\n"
        "func (q *Queue[T]) Push() { var local = 1 }\nfunc retry() {}\n",
        "A:2 B:2 Queue:3 Queue.Push:5 retry:6",
    ),
    ".rs": (
        "const LIMIT: u8 = 5;\nstruct Queue<T>(T);\nimpl<T> Queue<T> {\n  /// 0123abcd\n"
        "  #[inline]\n  fn push(&self) {}\n}\ntrait Sink { fn put(); }\n",
        "LIMIT:1 Queue:2 Queue:3 Queue.push:6 Sink:8 Sink.put:8",
    ),
    ".java": (
        "class Queue {\n  int LIMIT = 5;\n  /** 0123abcd */\n  @Override\n"
        "  void push() { int local = 1; }\n}\n",
        "Queue:1 Queue.LIMIT:2 Queue.push:5",
    ),
    ".c": (
        "#define LIMIT 5\ntypedef struct { int size; } Queue;\n/* 0123abcd */\n"
        "static char *push(struct Item *item) { int local = 1; }\n",
        "LIMIT:1 Queue:2 Queue.size:2 push:4",
    ),
    ".h": (
        "namespace q {\nclass Queue {\n  ~Queue(); // 0123abcd\n};\nvoid Queue::push() {}\n}\n",
        "Queue:2 Queue.~Queue:3 Queue.push:5",
    ),
    ".cs": (
        "class Queue {\n  int Size { get; }\n  int a, b; // 0123abcd\n  void Push() {}\n}\n",
        "Queue:1 Queue.Size:2 Queue.a:3 Queue.b:3 Queue.Push:4",
    ),
    ".rb": (
        "class Jobs::Queue\n  LIMIT = 5 # 0123abcd\n  def self.push\n    local = 1\n  end\nend\n",
        "Jobs.Queue:1 Queue.LIMIT:2 Queue.push:3",
    ),
    ".php": (
        "<?php // 0123abcd\nclass Queue {\n  const LIMIT = 5;\n  function push() {}\n}\n",
        "Queue:2 Queue.LIMIT:3 Queue.push:4",
    ),
    ".kt": (
        "class Queue {\n  val size = 1 // 0123abcd\n  fun push() {\n    val local = 1\n  }\n}\n",
        "Queue:1 Queue.size:2 Queue.push:3",
    ),
    ".swift": (
        "struct Queue {\n  init() {} // 0123abcd\n  func push() -> Int { let local = 1 }\n}\n",
        "Queue:1 Queue.init:2 Queue.push:3",
    ),
    ".sh": ("LIMIT=89abcdef\n# 0123abcd\npush() { LANG=C; }\nTZ=UTC date\n", "LIMIT:1 push:3"),
    ".yml": ("a: 'b # 89abcdef'\n# 0123abcd\n", ""),
    ".unknown": ("echo 89abcdef\n# 0123abcd\n", ""),
    ".md": ("# 89abcdef\n<!--\n0123abcd -->\n", ""),
}


@pytest.mark.parametrize("suffix", SOURCES)
def test_symbols_and_the_ids_in_comments_but_not_in_strings(suffix):
    source, expected = SOURCES[suffix]
    outline = parse(source.encode(), suffix)
    found = [f"{one.owner}.{one.name}:{one.line}".lstrip(".") for one in outline.symbols]
    assert found == expected.split()
    assert [one.name for one in outline.citations] == ["0123abcd"]
    assert parse(b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode(), suffix) == outline


def test_a_comment_reaches_as_far_as_what_it_speaks_of():
    source = '''"""00000001"""
import os  # 00000002

# 00000003
os.nice(1)

class Queue:
    """00000004"""

    # 00000005
    @property
    def size(self):
        return 1

    def push(self):
        pass  # 00000006
        pass
'''
    scopes = [(one.first, one.last) for one in parse(source.encode(), ".py").citations]
    assert scopes == [(1, 18), (2, 2), (4, 5), (7, 17), (10, 13), (15, 17)]


def named(text, kind):
    return {one.written for one in mentions(text) if one.kind == kind}


def test_a_symbol_is_named_only_as_code_or_as_an_unmistakable_identifier():
    text = (
        "We retry and _stress_ the Queue file(s) with `drain`, `fn flush(all)`, push(), retry_all, "
        "RetryQueue and `Pool::get`, then run `ktw find` at https://example.org/not_this"
    )
    expected = {"drain", "flush", "push", "retry_all", "RetryQueue", "Pool::get"}
    assert named(text, "symbol") == expected


def test_paths_are_read_as_people_write_them():
    text = (
        r"See src/a.py:12, (lib\b.rs) and [c](../my%20dir/c.go#L3). `src/old orders/d.py` too, "
        "the Makefile, and e.ts. Not https://example.org/f.py"
    )
    expected = {"src/a.py", "lib/b.rs", "../my dir/c.go", "src/old orders/d.py", "Makefile", "e.ts"}
    assert named(text, "file") == expected


PIECES = st.lists(
    st.sampled_from([*"\n\r\"'`(){}#_./: é", "/*", "//", "def f", "class C", "fn g", "0123abcd"])
).map("".join)


@given(PIECES, st.sampled_from([*LANGUAGES, ".yml", ".unknown"]))
def test_any_text_has_an_outline_within_its_lines(text, suffix):
    symbols, citations = parse(text.encode(), suffix)
    for one in (*symbols, *citations):
        assert 1 <= one.first <= one.line <= one.last <= text.count("\n") + 1


@given(PIECES)
def test_a_mention_ends_in_its_name(text):
    assert all(one.name and one.written.endswith(one.name) for one in mentions(text))


def test_a_patch_is_read_past_content_that_looks_like_a_header():
    patch = (
        'diff --git "caf\\303\\251 a.py" "caf\\303\\251 a.py"\nindex 1..2 100644\n'
        "@@ -3,2 +2,0 @@\n-rename from x\n-@@ -9 +9 @@\n@@ -7 +5 @@\n-a\n+diff --git b b\n"
    )
    edits = [(3, ["rename from x", "@@ -9 +9 @@"], 3, []), (7, ["a"], 5, ["diff --git b b"])]
    assert list(parse_patch(patch)) == [
        ("café a.py", "café a.py", [(3, 4), (7, 7)], [(5, 5)], "2", False, None, "1", edits)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Releases are cut from `main`.", set()),
        ("The `next` branch and the label `retry` need `drain`.", {"drain"}),
        ("`main` parses the flags.", {"main"}),
        ("The function `main` commits first.", {"main"}),
        ("`main()` pushes to the branch `main`.", {"main"}),
    ],
)
def test_a_branch_is_no_symbol(text, expected):
    assert named(text, "symbol") == expected


def test_a_go_method_may_be_written_with_its_pointer_receiver():
    assert mentions("Only `(*Queue).Push` locks.") == mentions("Only `Queue.Push` locks.")
