"""The real `claude` and `codex`, offline. The mock model sees what the hooks made them send."""

import json
import sys

import pytest

from tests.hooked import REASON, REJECTED
from tests.offline import run_offline

both = pytest.mark.parametrize("agent", ["claude", "codex"])
_OLD, _NEW = "    pending.put(order)", "    send_directly(order)"


def run(home, scenario, agent):
    """The model edits, prints the file, edits again, and then reads another file."""
    path = str(home / "project/src/orders.py")
    patch = f"*** Begin Patch\n*** Update File: src/orders.py\n@@\n-{_OLD}\n+{_NEW}\n*** End Patch"
    edit, read = {
        "claude": (
            ["Edit", {"file_path": path, "old_string": _OLD, "new_string": _NEW}],
            ["Read", {"file_path": path.replace("orders", "retry")}],
        ),
        "codex": (["apply_patch", patch], "cat src/retry.py"),
    }[agent]
    command = [sys.executable, "-B", "-m", "tests.live_hooks", scenario, agent]
    script = {"shell": [edit, "cat src/orders.py", edit, read]}
    code, output, errors, requests = run_offline(home, command, [script])
    assert code == 0, errors
    result, told, text = json.loads(output)
    # The others ask for the conversation's title.
    own = (one for one in requests if "format" not in one.get("output_config", one.get("text", {})))
    first, *turns = map(json.dumps, own)
    assert first.count("Batch the deliveries.") == 1
    # The reason is in the request after the first attempt, and the file is still as it was.
    said = json.dumps(f'{REASON}."; rejected: "{REJECTED}')[1:-1]
    assert (said in first, said in turns[0]) == (False, True)
    assert f"Queue()\\n{_OLD}" in turns[1]
    assert (_NEW in text, turns[-1].count("ktw stopped this edit once")) == (True, 1)
    return result, told, turns[-1]


@both
def test_the_reason_is_sent_before_the_edit_lands(tmp_path, agent):
    states, told, last = run(tmp_path, "headless", agent)
    assert states == [{"claude": "ok", "codex": "warning"}[agent], "ok"]
    assert (told, last.count("The bank blocks us")) == (["start", "edit"], 1)


@pytest.mark.parametrize(
    ("scenario", "agent", "calls"),
    [
        ("managed", "claude", 0),
        ("managed_after_setup", "claude", 6),
        ("managed_after_setup", "codex", 0),
    ],
)
def test_a_managed_session_has_one_set_of_hooks(tmp_path, scenario, agent, calls):
    """Its brief has the next step, so the hook does not say it."""
    result, told, last = run(tmp_path, scenario, agent)
    assert (result, told) == (calls, ["edit", "read"])
    assert 'recorded reasons for \\"retry.py\\"' in last
