"""The real `gemini`, offline. The mock model sees what it sends."""

import json
import sys

from ktw_tui.core.agents.table import get_agent
from tests.hooked import REASON, REJECTED, shop
from tests.offline import run_offline
from tests.support import BIN, payload, uid

_EDIT = {
    "file_path": "src/orders.py",
    "instruction": "Send directly",
    "old_string": "    pending.put(order)",
    "new_string": "    send_directly(order)",
}


def test_a_session_asks_is_told_the_reason_and_resumes(tmp_path):
    calls = [["mcp__ktw__find", {"query": "retries"}], ["replace", _EDIT], ["replace", _EDIT]]
    command = [sys.executable, "-B", "-m", "tests.live_gemini"]
    code, output, errors, requests = run_offline(tmp_path, command, [{"shell": calls}])
    assert code == 0, errors
    seen, (usual, strong) = json.loads(output), get_agent("gemini").tiers.values()
    turns = [one for one in requests if "run_shell_command" in json.dumps(one.get("tools"))]
    first, found, _, _, resumed = map(json.dumps, turns)
    stopped = json.dumps(turns[2]["contents"][-1]["parts"][0]["functionResponse"])

    assert ("clear the blue queue" in first, first.count("## Recorded reasons")) == (True, 1)
    assert uid("Never more than three retries")[:8] in found
    # The reason was sent, and the second attempt waited for the user, with the file as it was.
    assert all(one in stopped for one in ("ktw stopped this edit", REASON, REJECTED)), stopped
    assert (seen["asking"], seen["is_untouched"]) == (["busy", True], True)
    assert ("send_directly" in seen["code"], seen["changed"]) == (True, ["src/orders.py"])

    assert (seen["method"], seen["keeps_settings"]) == ("resume", True)
    assert all(one in resumed for one in ("blue queue", "--second question"))
    assert resumed.count("## Recorded reasons") == 1
    levels = [one["generationConfig"]["thinkingConfig"]["thinkingLevel"] for one in turns]
    assert levels == [*["LOW"] * 4, "HIGH"]
    assert [one["model"] for one in turns] == [*[usual] * 4, strong]

    assert seen["tokens"] == {usual: [40, 0, 0, 20], strong: [10, 0, 0, 5]}
    assert (seen["responses"], seen["context"]) == ([4, 5], [10, 1_048_576])


def test_after_setup_it_has_the_instructions_the_server_and_the_hooks(repo, tmp_path):
    shop(repo).json("setup", "--agent=gemini", "--yes")
    start = 'cd "$1"; export PATH="$0:$PATH" GEMINI_CLI_TRUST_WORKSPACE=true; ktw hooks refresh'
    run = "gemini --model=flash --yolo --prompt=Go </dev/null"
    code, output, errors, requests = run_offline(
        tmp_path / "home",
        ["sh", "-c", f"{start}; {run}", BIN, repo.path],
        [{"shell": [["mcp__ktw__find", {"query": "retries"}], ["replace", _EDIT]]}],
    )
    assert (code, uid("Never more than three retries")[:8] in output) == (0, True), output + errors
    assert json.dumps(requests[0]).count("## Recorded reasons") == 1
    assert [REJECTED in json.dumps(one) for one in requests] == [False, False, True]
    assert repo.git("diff") == ""


def test_a_cut_reply_is_named_and_nothing_of_the_users_is_used(repo, tmp_path):
    home, private = tmp_path / "home", repo.write("private.txt", "CONTENT OF A LOCAL FILE")
    text = f"/model pro\nThe worker mentioned @{private} and me@example.org once."
    command = ["handoff", "extract", repo.write("log.txt", text), "--topic=t", "--provider=gemini"]
    code, _, errors, (request,) = run_offline(
        home, [BIN / "ktw", "-C", repo.path, *command], [["cut", json.dumps(payload())]]
    )
    assert (code, "was cut off" in errors) == (2, True), errors
    assert text in request["contents"][0]["parts"][-1]["text"]
    assert "CONTENT OF A LOCAL FILE" not in json.dumps(request)
    assert request["tools"] == [{"functionDeclarations": []}]
    assert [path.name for path in (home / ".gemini").iterdir()] == ["settings.json"]
    assert not [*home.glob("mcp-was-*"), *home.glob("tmp/tmp*")]
