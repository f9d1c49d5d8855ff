import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ktw_tui.core.index.excerpt import MAX_SENTENCE, Highlights, gist
from ktw_tui.core.index.query import has_part, parse_query, toggle_part
from ktw_tui.core.system import tokens
from tests.support import entry, titles, topic

_TEXT = st.text(
    st.characters(codec="utf-8") | st.sampled_from("cC+#_- .e\u0301पीก้\u200c"), max_size=30
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("snake_case CLAUDE.md", ["snake", "case", "claude", "md"]),
        ("C++ and C#, not abc++", ["c++", "and", "c#", "not", "abc"]),
        ("Straße Łódź ﬁle", ["strasse", "lodz", "file"]),
        ("使用SQLite数据", ["使", "用", "sqlite", "数", "据"]),
        ("Привет, мир", ["привет", "мир"]),
    ],
)
def test_words(text, words):
    assert tokens.words(text) == words


@given(_TEXT)
@example("éc++ c#é İ")
def test_the_index_and_the_query_tokenise_alike(text):
    assert tuple(tokens.BulkTokeniser().terms(text).split()) == tokens.stems(tokens.words(text))


@given(_TEXT)
def test_words_are_located_in_order_and_without_overlap(text):
    starts, ends, words = tokens.locate(text)
    edges = [edge for span in zip(starts, ends, strict=True) for edge in span]
    assert len(words) == len(starts)
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])


def test_a_phrase_is_marked_whole_and_a_prefix_by_its_word():
    text = "Locking files, lock and file, platforms"
    marks = Highlights((("lock", "file"),), ("plat",))
    assert [text[start:end] for start, end in marks.spans(text)] == ["Locking files", "platforms"]


@given(st.lists(_TEXT | st.just("zebra"), max_size=30).map("\n".join))
def test_a_gist_is_one_short_line(prose):
    found = gist(prose, Highlights((("zebra",),)))
    assert "\n" not in found
    assert len(found) <= MAX_SENTENCE


_FILLER = "Nothing in this opening sentence is about the animal that the reader is asking for here."
_REASON = "The zebra stays indoors, e.g. On Sundays, because the fence of its field is broken."
_ABBREVIATED = "Dr. Lee weighs zebra No. 5 vs. Bo (cf. Fig. 3) at approx. 300 kg in the U.S. West."


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        (f"{_FILLER} A zebra eats. {_FILLER} {_REASON} {_FILLER}", _REASON),
        (f"{_FILLER}\nA zebra\neats. It sleeps. {_FILLER}", "A zebra eats. It sleeps."),
        (f"{_FILLER}\n\nAnimals:\n- a horse\n- the zebra\n\nand {_FILLER * 2}", "the zebra"),
        (f"{_FILLER} {_FILLER}", _FILLER),
        (f"{'很长' * 60}。这是 zebra。{'很长' * 60}。", "这是 zebra。"),
        (f"{'word ' * 100}zebra ends.", "…word word word zebra ends."),
        (f"{_FILLER} {_ABBREVIATED} {_FILLER}", _ABBREVIATED),
        (f"{_FILLER}\n```python\nzebra = feed()\n```\n{_FILLER * 2}", "zebra = feed()"),
        (f"{_FILLER}\n~~~\nfeed()\n~~~\nA zebra eats. {_FILLER * 2}", "A zebra eats."),
        (f"{_FILLER}\n## Food\nA zebra eats. {_FILLER * 2}", "A zebra eats."),
        (f"{_FILLER}\n\n1. a zebra\n2) a horse\n\t+ a foal", "a zebra; a horse; a foal"),
        (f"{_FILLER}\n\n| Who | Eats |\n|---|---|\n| zebra | hay |\n", "| zebra | hay |"),
        ("- a zebra\n- a horse", "a zebra; a horse"),
    ],
    ids=range(13),
)
def test_a_gist_is_the_whole_sentence_that_gives_the_reason(prose, expected, newline):
    assert gist(prose.replace("\n", newline), Highlights((("zebra",),))) == expected


def test_stop_words_count_only_when_nothing_else_does():
    assert [c.words for c in parse_query("why is the cache").clauses] == [("cache",)]
    assert [c.words for c in parse_query("why not").clauses] == [("why",), ("not",)]


def test_a_filter_is_toggled_without_touching_the_rest():
    added = toggle_part('"a  phrase" word', "status:open")
    assert has_part(added, "Status:Open")
    assert toggle_part(added, "status:open") == '"a  phrase" word '


def test_a_gist_starts_after_the_opening_headings():
    assert gist(" \n## Context\n \nIt is slow.", Highlights()) == "It is slow."


@pytest.mark.parametrize(
    ("word", "other"),
    [("पानी", "पान"), ("কাল", "কল"), ("படி", "பாடி"), ("ข้าว", "ข่าว"), ("ကို", "က"), ("が", "か")],
)
def test_a_vowel_sign_or_tone_mark_tells_words_apart(repo, workspace, word, other):
    repo.project({"a": topic("A", entry("One", f"See {word}."), entry("Two", f"See {other}."))})
    found = workspace(repo).find(word)
    assert titles(found.hits) == ["One"]
    assert list(found.marks.spans(f"a {word}, {other}")) == [(2, 2 + len(word))]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        *(("كَتَبَ", "كتب"), ("أحمـد", "احمد"), ("שָׁלוֹם", "שלום"), ("か\u3099", "が"), ("ｶﾞ", "ガ")),
        *(("क्\u200dष", "क्ष"), ("क्\u200cष", "क्ष"), ("\u095b", "ज\u093c"), ("1\ufe0f\u20e3", "1")),
    ],
)
def test_marks_that_writers_may_leave_out_make_no_difference(written, typed):
    assert tokens.words(written) == tokens.words(typed) == [typed]
