import json
import subprocess
import sys

import pytest

from tests.support import BIN, entry, titles, topic, uid


def test_a_hit_is_one_line_whose_path_opens_from_here(project):
    (project / "src").mkdir()
    done = project.ktw("find", "which", "platform?", cwd="src")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == (
        f"{uid('New lock')[:8]} · decision/active · New lock · ../context/locks.md:13-21"
        " · One file for each platform.\n"
    )


def test_only_the_first_two_ranked_hits_are_in_full_unless_asked(project):
    short, full = (project.ktw("find", "filler", *more).stdout for more in ([], ["--long"]))
    fields = [line.split(" · ") for line in full.splitlines()]
    assert [len(one) for one in fields] == [5] * 10
    assert short.splitlines() == [
        " · ".join(one[: 5 if at < 2 else 3]) for at, one in enumerate(fields)
    ]
    listed = project.ktw("find", "status:active").stdout.splitlines()
    assert {line.count(" · ") for line in listed} == {4}


def test_a_short_line_names_the_file_of_a_note_and_of_a_comment_on_no_symbol(project):
    for name in ("red", "green", "blue"):
        project.write(f"docs/{name}.md", f"# Feeding\n\nThe {name} zebra eats hay.\n")
        project.write(f"src/{name}.py", f"# Waits because the {name} okapi is slow to wake.\n")
    project.commit("Add animals")
    note, comment = (
        project.ktw("find", word, cwd="src").stdout.splitlines()[2].split(" · ", 1)[1]
        for word in ("zebra", "okapi")
    )
    assert note == "note/- · Feeding · ../docs/red.md"
    assert comment == "comment/- · red.py: Waits because the red okapi is slow to wake."


def test_a_hit_in_json(project, tmp_path):
    answer = project.json("-C", str(project / "context"), "find", "platform", cwd=tmp_path)
    (hit,) = answer["hits"]
    assert hit.pop("score") > 0
    assert (answer["root"], answer["total"]) == (str(project.path), 1)
    assert hit == {
        "id": uid("New lock"),
        "title": "New lock",
        "type": ["decision"],
        "status": "active",
        "evidence": "inferred",
        "member": "project",
        "topic": "locks",
        "path": "context/locks.md",
        "line": 13,
        "end_line": 21,
        "gist": "One file for each platform.",
    }


def test_a_superseded_hit_names_its_successor(project):
    assert f"(superseded by {uid('New lock')[:8]}: New lock)" in project.ktw("find", "old").stdout
    assert project.json("find", "old")["hits"][0]["superseded_by"]["id"] == uid("New lock")


@pytest.mark.parametrize(
    ("arguments", "shown", "total"),
    [
        (["find", "filler"], 10, 12),
        (["find", "filler", "-n", "3"], 3, 12),
        (["find", "-n0", "filler"], 0, 12),
        (["find", "--type", "constraint"], 12, 12),
        (["find", "type:constraint"], 12, 12),
        (["find", "lock", "-old", "--status=active", "--rank", "bm25"], 2, 2),
        (["find", "--status", "superseded", "--status", "active", "--topic", "locks"], 3, 3),
        (["find", "--evidence", "inferred", "--member", "project"], 1, 1),
        (["find", "--", "--platform"], 1, 1),
        (["index"], 15, 15),
        (["index", "--topic", "locks"], 3, 3),
        (["index", "-n", "4"], 4, 15),
    ],
)
def test_output_that_is_cut_says_so(project, arguments, shown, total):
    done = project.ktw(*arguments)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, shown)
    note = f"ktw: showing {shown} of {total} hits; -n N shows more\n"
    assert done.stderr == (note if shown < total else "")


def test_no_hits_is_success_with_a_suggestion(project):
    done = project.ktw("find", "platfrom")
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr == "ktw: no hits; did you mean: platform\n"


def test_a_dash_reads_the_query_from_stdin(project):
    assert titles(project.json("find", "-", stdin="\ufeffpinned\r\n")["hits"]) == ["Hashes"]
    assert "over 1,000,000 bytes" in project.ktw("find", "-", stdin="a " * 600_000).stderr


def test_odd_file_names_open_as_printed(repo):
    names = ["-rf.md", "Foo_Bar/My Note.v2.md", "{.md", "ü/[a]*.MD"]
    for name in names:
        repo.write(name, "# Note\n\nA zebra.\n")
    hits = repo.json("find", "zebra")["hits"]
    assert sorted(hit["path"] for hit in hits) == names
    shown = repo.json("show", *(hit["id"] for hit in hits))["entries"]
    assert [one["path"] for one in shown] == [hit["path"] for hit in hits]


@pytest.mark.parametrize("command", ["find zebra", "index", "show X", "graph X", "lint", "cache"])
def test_text_is_never_a_terminal_escape(repo, command):
    odd = "[/tmp/x] list[str] \x1b[31m\x9b\u202e zebra"
    repo.project({"\x1b[2J": topic(odd, entry(odd, odd, status=odd, see=[odd]))})
    repo.write("context/bad\x1b.md", b"\xff")
    done = repo.ktw(*command.replace("X", uid(odd)).split())
    assert not set(done.stdout + done.stderr) & set("\x1b\x9b\u202e")
    assert "context/bad" in done.stdout + done.stderr


def test_a_skipped_file_is_named_on_stderr_and_in_json(project):
    project.write("context/bad.md", b"\xff")
    done = project.ktw("find", "pinned", "--json")
    assert [warning["path"] for warning in json.loads(done.stdout)["warnings"]] == [
        "context/bad.md"
    ]
    assert "warning: context/bad.md: skipped: not UTF-8" in done.stderr


def test_a_warm_search_loads_only_light_modules(project):
    project.write(".ktw/config.toml", '[index]\nnotes = ["docs"]\n')
    project.ktw("find", "lock")
    listing = (
        "import sys; before = set(sys.modules); from ktw_tui.main import main;"
        "main(['find', 'why a lock for each platform']); print(*set(sys.modules) - before)"
    )
    done = subprocess.run(
        [sys.executable, "-c", listing], cwd=project.path, capture_output=True, text=True
    )
    assert "New lock" in done.stdout
    loaded = {name.partition(".")[0] for name in done.stdout.splitlines()[-1].split()}
    foreign = {name for name in loaded - sys.stdlib_module_names if "cython" not in name}
    assert foreign == {"ktw_tui", "Stemmer"}
    slow = "argparse dataclasses inspect logging pathlib random shutil subprocess tempfile tomllib"
    assert not loaded & set(slow.split())
    writing = ("index.index", "updating.update", "sources.scan", "project.family", "stale.check")
    assert not [name for name in done.stdout.splitlines()[-1].split() if name.endswith(writing)]


def test_a_closed_pipe_ends_quietly(repo):
    repo.project({"many": topic("Many", *(entry(f"Entry {n}", "Word " * 40) for n in range(900)))})
    pipe = subprocess.PIPE
    with subprocess.Popen([BIN / "ktw", "index"], cwd=repo.path, stdout=pipe, stderr=pipe) as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


@pytest.mark.parametrize(
    "value", ["x" * 60_000, "🔒" * 13_000, ",".join(map(str, range(20_000)))], ids=len
)
def test_filters_past_what_sqlite_takes_are_refused(project, value):
    done = project.ktw("find", "--topic", value)
    assert (done.returncode, done.stderr) == (
        2,
        "ktw: the filters are over 10,000 characters; give fewer\n",
    )


def test_the_longest_filter_is_taken(project):
    assert project.json("find", "--topic", "🔒" * 10_000)["total"] == 0
