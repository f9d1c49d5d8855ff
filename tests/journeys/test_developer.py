"""From a question to the decision in force, to its code, and on to the gate."""

from tests.sessions import eventually
from tests.support import Folder, entry, topic, uid

_CODE = '''"""Orders."""


def total(order):
    return sum(order)


def take_next(queue):
    return queue.pop(0)
'''
_READY = ": decisions locked, done criteria defined, irreversibility assessed, constraints met"


def record(repo):
    orders = topic(
        "Orders",
        entry(
            "The shop calls us",
            "**Rejected alternative:** polling, which hit the rate limit.",
            status="superseded",
            superseded_by=uid("Calls are retried"),
        ),
        entry("Calls are retried", status="superseded", superseded_by=uid("Orders are queued")),
        entry("Orders are queued", "A lost call lost an order, so `take_next` reads a queue."),
    )
    prices = topic("Prices", entry("Whole cents", "**Rejected alternative:** floats."))
    repo.write("src/orders.py", _CODE)
    repo.project({"orders": orders, "prices": prices}).commit()


def test_a_developer_goes_from_a_question_to_the_code_and_through_the_gate(
    repo, ktw_tui, tmp_path, monkeypatch
):
    record(repo)
    opened = tmp_path / "opened"
    editor = Folder(tmp_path).write("editor", f'#!/bin/sh\necho "$@" >> "{opened}"\n')
    editor.chmod(0o700)
    opened.touch()
    monkeypatch.setenv("EDITOR", str(editor))

    user = ktw_tui(repo.path)
    user.sees("4 records")
    user.press("why was polling rejected", "Enter")
    user.sees("hit the rate limit", "Superseded by")

    user.press("g")
    user.sees("Calls are retried", "Orders are queued", but_not="why was polling rejected")
    user.press("I")
    user.sees("A lost call lost an order")

    user.press("O")
    eventually(opened.read_text, user.screen)
    assert opened.read_text() == f"+8 {repo / 'src/orders.py'}\n"

    user.sees("A lost call lost an order")
    user.press("[", "[")
    user.sees("why was polling rejected", "hit the rate limit")

    user.press("3", "ready to build")
    user.sees("NOT_READY", "planning → execution", "0 of 4 met")
    user.press(_READY)
    user.sees("PASS", "4 of 4 met", but_not="NOT_READY")
    user.quit()

    tomorrow = ktw_tui(repo.path)
    tomorrow.sees("PASS", "4 of 4 met")
    tomorrow.quit()
    assert repo.git("status", "--porcelain", "--ignored") == ""
