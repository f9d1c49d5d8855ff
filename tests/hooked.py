"""A small project whose code has recorded reasons, and calls of its hooks."""

import json
import uuid

from ktw_tui.core.features.hooks.running import answer
from tests.support import entry, topic

QUEUE, LIMIT = "Deliver through a queue", "Never more than three retries"
REASON, REJECTED = "must survive a restart of the shop", "Direct calls, which lost orders"
ORDERS = """\
import queue


def deliver_order(order):
    pending = queue.Queue()
    pending.put(order)
    return pending


def count_orders(orders):
    return len(orders)
"""


def shop(repo, *more):
    repo.write("src/orders.py", ORDERS)
    repo.write("src/retry.py", "MAX_RETRIES = 3\n")
    repo.write("src/plain.py", "value = 1\n")
    repo.commit("Add the shop")
    prose = f"`deliver_order` {REASON}.\n\n**Rejected alternative:** {REJECTED}."
    limit = entry(LIMIT, "The bank blocks us above `MAX_RETRIES`.", types=["constraint"])
    repo.project({"orders": topic("Orders", entry(QUEUE, prose), limit, *more)})
    repo.commit("Record the reasons")
    return repo


class Session:
    """Each call returns the text that the agent is told, or an empty one."""

    def __init__(self, repo, agent="claude", **fields):
        self.repo, self.agent = repo, agent
        self.fields = {"session_id": str(uuid.uuid4()), "cwd": str(repo.path)} | fields

    def payload(self, event, **fields):
        return json.dumps(self.fields | {"hook_event_name": event} | fields)

    def send(self, event, **fields):
        if not (printed := answer(self.agent, self.payload(event, **fields).encode())):
            return ""
        (said,) = json.loads(printed).values()
        assert said.pop("hookEventName") == event
        if event != "PreToolUse":
            return said["additionalContext"]
        assert said["permissionDecision"] == "deny"
        return said["permissionDecisionReason"]

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def read(self, path="src/orders.py", **lines):
        given = {"file_path": str(self.repo / path), **lines}
        return self.send("PostToolUse", tool_name="Read", tool_input=given)

    def shell(self, command):
        return self.send("PostToolUse", tool_name="Bash", tool_input={"command": command})

    def edit(self, old="pending.put(order)", new="send(order)", path="src/orders.py"):
        given = {"file_path": str(self.repo / path), "old_string": old, "new_string": new}
        return self.send("PreToolUse", tool_name="Edit", tool_input=given)

    def write(self, content, path="src/orders.py"):
        given = {"file_path": str(self.repo / path), "content": content}
        return self.send("PreToolUse", tool_name="Write", tool_input=given)

    def patch(self, body):
        given = {"command": f"*** Begin Patch\n{body}\n*** End Patch\n"}
        return self.send("PreToolUse", tool_name="apply_patch", tool_input=given)
