"""`ktw mcp`, through the SDK's client."""

import json
import os
import re
import sys
from contextlib import asynccontextmanager

import anyio
import pytest

from ktw_tui.core.agents.mcp_server import READING_TOOLS
from tests.support import BIN, Folder, entry, payload, topic, uid, write_rules

pytestmark = pytest.mark.anyio


class Agent:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, *, is_error=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        (content,) = result.content
        assert bool(result.is_error) == is_error, content.text
        return content.text


@pytest.fixture
def connect(project, monkeypatch):
    """In this process. The SDK is imported late, as that is slow and few tests need it."""
    from mcp import Client, types

    from ktw_tui.mcp.roots import Projects
    from ktw_tui.mcp.server import make_server

    monkeypatch.chdir(project.path)

    @asynccontextmanager
    async def connected(roots=None, named=None, mode="auto"):
        async def list_roots(_):
            if roots == "broken":
                return types.ErrorData(code=types.INTERNAL_ERROR, message="no")
            return types.ListRootsResult(roots=[types.Root(uri=one.as_uri()) for one in roots])

        server, callback = make_server(Projects(named)), None if roots is None else list_roots
        async with Client(server, list_roots_callback=callback, mode=mode) as client:
            yield Agent(client)

    return connected


async def test_a_real_server_speaks_only_the_protocol_and_is_never_stale(project):
    from mcp import Client, StdioServerParameters, stdio_client

    strays = []

    async def on_message(message):
        strays.append(message)

    project.write(".ktw/config.toml", "[index")
    process = StdioServerParameters(
        command=str(BIN / "ktw"), args=["mcp"], cwd=project / "context", env=dict(os.environ)
    )
    # By default it is the stream of whichever test first imported the SDK.
    async with Client(stdio_client(process, sys.__stderr__), message_handler=on_message) as client:
        agent = Agent(client)
        assert "not valid TOML" in await agent("find", query="lock", is_error=True)
        (project / ".ktw/config.toml").unlink()
        assert " · New lock · locks.md:" in await agent("find", query="platform")
        project.write("context/locks.md", topic("Locks", entry("Zebra é字", "Stripes.")))
        project.write("context/broken.md", b"\xff")
        assert "no hits" in await agent("find", query="platform")
        found = await agent("find", query="stripes")
        assert ("Zebra é字" in found, "warning: broken.md" in found) == (True, True)
    assert strays == []


async def test_each_reading_tool_answers_as_its_command_does(project, connect):
    write_rules(project).write("lock.py", f"# See {uid('Filler 3')}\nx = 1\n")
    project.write("plain.py", "y = 2\n")
    project.hand_off("locks", dead_ends=["Polling"])
    project.commit()
    project.write("lock.py", f"# See {uid('Filler 3')}\nx = 2\n")
    new, old = uid("New lock")[:8], uid("Old lock")[:8]
    calls = [
        ("find", {"query": "filler", "n": 2}, ["find", "filler", "-n2"], "2 of 12"),
        ("show", {"ids": [new, "ffffffff"]}, ["show", new, "ffffffff"], "each platform"),
        ("graph", {"id": new, "direction": "up"}, ["graph", new, "--up"], old),
        ("why", {"target": "lock.py"}, ["why", "lock.py"], "Filler 3"),
        ("why", {"target": "plain.py"}, ["why", "plain.py"], "wrote this file"),
        ("why", {"targets": ["plain.py", "lock.py"]}, ["why", "plain.py", "lock.py"], "Filler 3"),
        ("why", {"diff": "HEAD"}, ["why", "--diff", "HEAD"], "Filler 3"),
        ("why", {"diff": "HEAD", "target": "", "targets": [""]}, ["why", "--diff"], "Filler 3"),
        ("why", {"diff": "", "target": ["", "lock.py"]}, ["why", "lock.py"], "Filler 3"),
        ("gate", {"text": "hand in"}, ["gate", "hand in"], "Sign it."),
        ("check", {"text": "polling"}, ["handoff", "check", "polling"], "ruled out: Polling"),
        ("brief", {"topic": "locks"}, ["handoff", "brief", "locks"], "Add retries."),
    ]
    assert {tool for tool, *_ in calls} == set(READING_TOOLS)
    async with connect() as agent:
        for tool, arguments, command, expected in calls:
            answer, done = await agent(tool, **arguments), project.ktw(*command)
            assert expected in answer
            assert f"{answer}\n" == done.stdout + done.stderr


async def test_show_keeps_to_a_budget_and_says_how_to_get_the_rest(project, connect):
    prose = "\n".join(f"Line {number} of a long reason." for number in range(700))
    project.write("context/long.md", topic("Long", entry("Long one", prose)))
    ids = [uid("Long one")[:8], uid("New lock")[:8]]
    async with connect() as agent:
        answers = [await agent("show", ids=ids)]
        while more := re.search(r"the same ids and offset=(\d+)$", answers[-1]):
            answers.append(await agent("show", ids=ids, offset=int(more[1])))
        assert "past the end" in await agent("show", ids=ids, offset=10**6, is_error=True)
    assert f"characters of {ids[0]} and 1 whole entry ({ids[1]})" in answers[0]
    texts = [one.partition("\nktw: left out")[0] for one in answers]
    assert (len(texts), max(map(len, texts)) <= 8_000) == (3, True)
    assert "\n".join(texts) + "\n" == project.ktw("show", *ids).stdout


async def test_calls_at_once_keep_their_answers_apart(connect):
    async def show(number):
        answer = await agent("show", ids=[uid(f"Filler {number}")])
        assert (answer.count("## Filler"), f"Filler {number}\n" in answer) == (1, True)

    async with connect() as agent, anyio.create_task_group() as group:
        for number in range(8):
            group.start_soon(show, number)


async def test_a_handoff_is_written_under_the_contract(project, connect):
    async with connect() as agent:
        refusal = await agent("handoff_add", topic="orders", payload={"goal": "x"}, is_error=True)
        assert ("next_step" in refusal, "\n" in refusal) == (True, False)
        line = await agent("handoff_add", topic="orders", payload=payload(dead_ends=["Polling"]))
        assert (await agent("check", text="polling")).startswith("ruled out: Polling")
    (written,) = project.json("handoff", "list")["handoffs"]
    assert (written["id"][:8], written["payload"]) == (line[:8], payload(dead_ends=["Polling"]))


async def test_a_pin_is_only_proposed(project, connect):
    async with connect() as agent:
        assert "user confirms" in await agent("propose_pin", topic="orders", thinking="high")
        await agent("propose_pin", topic="orders", thinking="max", yes=True, is_error=True)
    shown = project.json("profile", "show", "orders")
    assert (shown["pin"]["thinking"], shown["proposal"]["set"]) == (None, {"thinking": "high"})


async def test_an_expected_failure_is_an_error_of_one_line(connect):
    failures = [
        ("show", {"ids": ["\x1b[2J\nffffffff"]}, "no entry has the id"),
        ("show", {"ids": []}, "ids: "),
        ("graph", {"id": "a\0b"}, "NUL"),
        ("find", {}, "query: Field required"),
        ("find", {"query": "x", "limit": 1}, "find takes query, n"),
        ("find", {"query": "x", "n": -1}, "n: "),
        ("find", {"query": "x" * 1_000_001}, "send less"),
        ("why", {}, "give a target"),
        ("why", {"diff": "--output=made"}, "--output=made"),
        ("gate", {"text": " "}, "sentence is empty"),
        ("check", {"text": "?"}, "no words"),
        ("brief", {"topic": "nowhere"}, "nowhere"),
        ("handoff_add", {"topic": "../x", "payload": payload()}, "is not a valid topic"),
        ("propose_pin", {"topic": "orders"}, "at least one of framework"),
        ("set_pin", {}, "unknown tool"),
    ]
    async with connect() as agent:
        for tool, arguments, cause in failures:
            message = await agent(tool, is_error=True, **arguments)
            assert (cause in message, message.isprintable()) == (True, True), message


async def test_an_agent_sees_what_exists_and_then_proposes_an_entry(project, connect):
    proposal = {"title": "A new lock file", "topic": "lock", "reason": "It is simpler."}
    before = (project / "context/locks.md").read_bytes()
    async with connect() as agent:
        held = await agent("propose_entry", **proposal)
        assert ("did you mean locks?" in held, "“New lock”" in held) == (True, True)
        assert not (project / "context/lock.md").exists()
        refusal = await agent("propose_entry", **proposal, status="active", is_error=True)
        assert "unknown argument" in refusal
        old = ["context/locks.md#new-lock"]
        assert "proposed" in await agent("propose_entry", **proposal, supersedes=old, anyway=True)
    assert "**Status:** pending-confirmation" in (project / "context/lock.md").read_text()
    assert (project / "context/locks.md").read_bytes() == before


async def test_the_list_of_tools_is_short_and_marks_those_that_only_read(connect):
    async with connect() as agent:
        tools = (await agent.client.list_tools()).tools
    assert sorted(one.name for one in tools) == sorted(
        [*READING_TOOLS, "handoff_add", "propose_entry", "propose_pin"]
    )
    assert tuple(one.name for one in tools if one.annotations.read_only_hint) == READING_TOOLS
    assert len(json.dumps([[one.description, one.input_schema] for one in tools])) < 3_000


@pytest.fixture
def plain(tmp_path):
    return Folder(tmp_path / "plain")


@pytest.fixture
def worktree(project, tmp_path):
    project.commit()
    project.git("worktree", "add", "-q", "--detach", str(tmp_path / "a wörktree"))
    made = Folder(tmp_path / "a wörktree")
    made.write("context/zoo.md", topic("Zoo", entry("Zebra", "Stripes.")))
    return made


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_each_call_follows_the_roots(project, worktree, plain, connect, monkeypatch, mode):
    monkeypatch.chdir(plain.path)
    roots = [plain.path, project.path]
    async with connect(roots, mode=mode) as agent:
        assert " · New lock · context/locks.md:" in await agent("find", query="platform")
        roots[:] = [worktree.path]
        assert " · Zebra · context/zoo.md:" in await agent("find", query="stripes")
        await agent("handoff_add", topic="orders", payload=payload())
        worktree.path.rename(plain.path.with_name("gone"))
        assert "is not a project" in await agent("find", query="stripes", is_error=True)
    assert [(one / ".ktw").exists() for one in (plain, project)] == [False, False]
    assert (plain.path.with_name("gone") / ".ktw").is_dir()


@pytest.mark.parametrize("offers_it", [False, True])
async def test_without_a_project_every_tool_refuses(plain, connect, monkeypatch, offers_it):
    if not offers_it:
        monkeypatch.chdir(plain.path)
    async with connect([plain.path] if offers_it else None) as agent:
        for tool, arguments in (
            ("find", {"query": "lock"}),
            ("check", {"text": "polling"}),
            ("gate", {"text": "step back"}),
            ("handoff_add", {"topic": "orders", "payload": payload()}),
        ):
            assert "is not a project" in await agent(tool, is_error=True, **arguments)
    assert list(plain.path.iterdir()) == []


async def test_a_named_project_gives_way_only_to_its_own_worktree(
    project, worktree, connect, tmp_path
):
    roots = [Folder(tmp_path / "other").init().path]
    async with connect(roots, named=str(project.path)) as agent:
        assert "New lock" in await agent("find", query="platform")
        roots.append(worktree.path)
        assert "Zebra" in await agent("find", query="stripes")


async def test_of_several_projects_the_answer_names_those_not_read(project, connect, tmp_path):
    other = Folder(tmp_path / "other").init()
    async with connect([other.path, project.path]) as agent:
        answer = await agent("find", query="platform")
    assert ("New lock" in answer, f"only, not {other.path}" in answer) == (True, True)


async def test_a_client_that_fails_to_give_its_roots_is_told_the_project(project, connect):
    async with connect("broken", mode="legacy") as agent:
        assert f"this is about {project.path}" in await agent("find", query="platform")


async def test_the_checkout_that_codex_names_is_followed(worktree, connect):
    meta = {"x-codex-turn-metadata": {"workspaces": {str(worktree.path): {}}}}
    async with connect() as agent:
        result = await agent.client.call_tool("find", {"query": "stripes"}, meta=meta)
    assert "Zebra" in result.content[0].text


def test_the_command_line_checks_a_plain_folder_only_if_it_has_handoffs(plain):
    done = plain.ktw("handoff", "check", "polling")
    assert (done.returncode, done.stdout, "is not a project" in done.stderr) == (2, "", True)
    text = json.dumps(payload(dead_ends=["Polling"]))
    assert "only from that" in plain.ktw("handoff", "add", "-", "--topic=a", stdin=text).stderr
    assert [plain.ktw("handoff", "check", one).returncode for one in ("polling", "mail")] == [1, 0]
