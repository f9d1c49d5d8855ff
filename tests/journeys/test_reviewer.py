"""Two reviewers, each in a fresh clone, and the merge of their marks."""

import json

from tests.support import Folder, entry, topic, uid

_QUESTIONS = [
    {"id": "found", "question": "why are orders queued", "expected": [uid("Orders are queued")]},
    {"id": "missed", "question": "how is money kept", "expected": [uid("Whole cents")]},
]


def publish(repo, tmp_path):
    orders = topic("Orders", entry("Orders are queued"))
    prices = topic("Prices", entry("Whole cents", "Floats round badly."))
    repo.project({"orders": orders, "prices": prices}).commit()
    questions = tmp_path / "questions.json"
    questions.write_text(json.dumps(_QUESTIONS))
    repo.json("eval", "search", "--questions", str(questions), "--variants", "ktw-bm25")
    repo.json("eval", "export")
    repo.hand_off(goal="Build the queue", current_state="It holds orders.")
    repo.hand_off(goal="Add retries", current_state="Each is tried twice.")
    repo.commit()


def clone(repo, path, reviewer):
    repo.git("clone", "-q", "-c", f"user.name={reviewer}", ".", str(path))
    return Folder(path)


def mark(user, key, note):
    user.press(key)
    user.sees("enter save")
    user.press(note, "Enter")
    user.sees(but_not="enter save")


def test_two_reviewers_go_through_handoffs_and_a_run_and_their_marks_merge(repo, ktw_tui, tmp_path):
    publish(repo, tmp_path)
    first, second = (clone(repo, tmp_path / name, name) for name in ("First", "Second"))
    one, other = ktw_tui(first.path), ktw_tui(second.path, "--pane", "handoffs", size=(120, 40))

    one.sees("2 handoffs to review")
    one.press("Enter", "w")
    one.sees("Each is tried twice.")
    mark(one, "Y", "Seen in the logs.")
    one.sees("It holds orders.", "1 handoff to review")
    mark(one, "X", "Name the broker.")
    one.sees(but_not="to review (w)")

    one.press("6")
    one.sees("1 passed, 1 failed")
    one.press("Enter")
    one.sees("2 samples · Search")
    one.press("f")
    one.sees("failures and errors")
    one.press("Enter")
    one.sees("how is money kept", "Whole cents", but_not="why are orders queued")
    one.press("C-e")
    one.sees("Floats round badly.", "context/prices.md")
    one.press("[")
    one.sees("how is money kept", but_not="why are orders queued")
    one.quit()

    other.sees("Each is tried twice.")
    other.press("Left")
    other.sees("It holds orders.")
    mark(other, "Y", "It ran for a week.")
    other.sees("1 handoff to review")

    first.commit("Review", author="First")
    second.commit("Review", author="Second")
    second.git("pull", "-q", "--no-rebase", "--no-edit", str(first.path), "main")
    other.sees("Name the broker.", "It ran for a week.", but_not="to review (w)")
    other.quit()

    changes = second.git("diff", "--name-status", "origin/main").splitlines()
    assert [line.startswith("A\t.ktw/") for line in changes] == [True] * 3
    marks = {
        (handoff["title"], review["reviewer"], review["verdict"], review["note"])
        for handoff in second.json("handoff", "list")["handoffs"]
        for review in handoff["reviews"]
    }
    assert marks == {
        ("Add retries", "First", "approved", "Seen in the logs."),
        ("Build the queue", "First", "needs-changes", "Name the broker."),
        ("Build the queue", "Second", "approved", "It ran for a week."),
    }
