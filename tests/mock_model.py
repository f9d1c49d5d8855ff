"""A loopback server with scripted replies, through Anthropic's, OpenAI's and Google's APIs."""

import json
import re
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_USAGE = {"input_tokens": 10, "output_tokens": 5}
_STOP_REASONS = {"": "end_turn", "cut": "max_tokens", "refused": "refusal"}
_FINISH_REASONS = {"": "stop", "cut": "length", "refused": "content_filter"}
_INCOMPLETE_REASONS = {"cut": "max_output_tokens", "refused": "content_filter"}
_GEMINI_REASONS = {"": "STOP", "cut": "MAX_TOKENS", "refused": "SAFETY"}
_GEMINI_PATH = re.compile(r"/v1beta/models/(.+):(\w+)")


class MockModel(ThreadingHTTPServer):
    """A reply is text, an object to send as JSON text, or an HTTP status. The last one repeats.

    `["cut", text]` and `["refused", text]` end with that stop reason, in each API's words.
    `["redirect", url]` redirects, and `["raw", object]` is sent as the whole body.

    A model named `bogus…` is not found, and Codex's prompt `RUN command` gets a call of its shell.
    To any agent, the reply `{"shell": [commands]}` runs these, one a turn, and then answers with
    all that they printed. In place of a command, `[name, arguments]` calls that tool.
    With `"each": true`, they are run anew for each prompt `LOOK <number>`, and the answer is the
    last output, followed by `SEEN <number>.`
    """

    def __init__(self, replies=(), port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.replies, self.requests, self.headers = list(replies), [], []
        self.may_answer = threading.Event()
        self.may_answer.set()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.may_answer.set()
        self.shutdown()
        self.server_close()

    def next_reply(self):
        reply = self.replies.pop(0) if self.replies[1:] else self.replies[0]
        return json.dumps(reply) if isinstance(reply, dict) else reply


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        key = self.headers["x-api-key"] or self.headers["authorization"]
        if gemini := _GEMINI_PATH.match(self.path):
            request["model"], key = gemini[1], self.headers["x-goog-api-key"]
        self.server.requests.append(request | {"key": key})
        self.server.headers.append(dict(self.headers))
        reply, path = self.server.next_reply(), self.path.partition("?")[0]
        stop, reply = reply if isinstance(reply, list) else ("", reply)
        self.server.may_answer.wait()
        if str(request.get("model")).startswith("bogus"):
            error = {"type": "not_found_error", "message": f"model: {request['model']} not found"}
            self._send(404, "application/json", json.dumps({"type": "error", "error": error}))
        elif isinstance(reply, int):
            error = {"type": "invalid_request_error", "message": f"refused {key}"}
            self._send(reply, "application/json", json.dumps({"type": "error", "error": error}))
        elif stop == "redirect":
            self.send_response(307)
            self.send_header("location", reply + path)
            self.end_headers()
        elif stop == "raw":
            self._send(200, "application/json", json.dumps(reply))
        elif gemini and gemini[2] == "streamGenerateContent":
            chunk = json.dumps(_gemini_response(reply, request, stop))
            self._send(200, "text/event-stream", f"data: {chunk}\n\n")
        elif gemini:
            self._send(200, "application/json", json.dumps(_gemini_response(reply, request, stop)))
        elif request.get("stream"):
            is_claude = path == "/v1/messages"
            events = (
                _message_events(reply, stop)
                if is_claude
                else _response_events(reply, request, stop)
            )
            if reply.startswith('{"shell":'):
                events = _played(_claude_shell if is_claude else _codex_shell, reply, request)
            lines = (f"event: {one['type']}\ndata: {json.dumps(one)}\n\n" for one in events)
            self._send(200, "text/event-stream", "".join(lines))
        else:
            whole = {"/v1/messages": _message, "/v1/chat/completions": _completion}[path]
            self._send(200, "application/json", json.dumps(whole(reply, stop)))

    def _send(self, status, kind, body):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(body.encode())


def _completion(text, stop):
    message = {"role": "assistant", "content": text}
    return {"choices": [{"index": 0, "message": message, "finish_reason": _FINISH_REASONS[stop]}]}


def _message(text, stop=""):
    content = [{"type": "text", "text": text}]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": content,
        "stop_reason": _STOP_REASONS[stop],
        "usage": _USAGE,
    }


def _message_events(text, stop=""):
    yield {"type": "message_start", "message": _message("") | {"content": [], "stop_reason": None}}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    yield {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": _STOP_REASONS[stop]}, "usage": _USAGE}
    yield {"type": "message_stop"}


def _response_events(text, request, stop=""):
    content = [{"type": "output_text", "text": text}]
    item = {"type": "message", "id": "msg_1", "role": "assistant", "content": content}
    prompt = (request["input"][-1].get("content") or [{}])[-1].get("text", "")
    if prompt.startswith("RUN ") and request.get("tools"):
        item = {"type": "function_call", "call_id": "call_1", "name": "exec_command"}
        item["arguments"] = json.dumps({"cmd": prompt[4:], "login": False})
    yield {"type": "response.created", "response": {"id": "resp_1"}}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    response = {"id": "resp_1", "usage": _USAGE | {"total_tokens": 15}}
    if stop:
        response["incomplete_details"] = {"reason": _INCOMPLETE_REASONS[stop]}
    yield {"type": "response.incomplete" if stop else "response.completed", "response": response}


def _gemini_response(text, request, stop):
    is_script = text.startswith('{"shell":') and request.get("tools")
    part = _played(_gemini_shell, text, request) if is_script else {"text": text}
    content = {"role": "model", "parts": [part]}
    return {
        "candidates": [{"content": content, "finishReason": _GEMINI_REASONS[stop]}],
        "usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15},
    }


def _played(play, reply, request):
    script = json.loads(reply)
    if not script.get("each"):
        return play(script["shell"], request, "\n".join)
    looks = len(set(re.findall(r"LOOK \d+", json.dumps(request))))
    return play(script["shell"] * looks, request, partial(_seen, looks))


def _seen(number, outputs):
    return f"{''.join(outputs[-1:])} SEEN {number}."


def _claude_shell(commands, request, answer):
    contents = (one["content"] for one in request["messages"] if isinstance(one["content"], list))
    printed = [b["content"] for blocks in contents for b in blocks if b["type"] == "tool_result"]
    turn = len(printed)
    start, opening, delta, close, end, stop = _message_events(answer(list(map(str, printed))))
    start["message"]["id"] = f"msg_{turn}"
    if commands[turn:]:
        step = commands[turn]
        name, given = ("Bash", {"command": step}) if isinstance(step, str) else step
        opening["content_block"] = {"type": "tool_use", "id": f"toolu_{turn}", "name": name}
        delta["delta"] = {"type": "input_json_delta", "partial_json": json.dumps(given)}
        end["delta"] = {"stop_reason": "tool_use"}
    return start, opening, delta, close, end, stop


def _codex_shell(commands, request, answer):
    """Its current models reach the shell through a script."""
    outputs = [one["output"] for one in request["input"] if one["type"].endswith("call_output")]
    turn = len(outputs)
    printed = [out if isinstance(out, str) else out[-1]["text"] for out in outputs]
    created, done, completed = _response_events(answer(printed), request)
    if commands[turn:]:
        if isinstance(step := commands[turn], str):
            script = f"text((await tools.exec_command({json.dumps({'cmd': step})})).output)"
        else:
            script = f"text(await tools.{step[0]}({json.dumps(step[1])}))"
        call = {"call_id": f"call_{turn}", "name": "exec", "input": script}
        done["item"] = {"type": "custom_tool_call", **call}
    return created, done, completed


def _gemini_shell(commands, request, answer):
    """It names an MCP tool with single underscores."""
    parts = [part for message in request["contents"] for part in message["parts"]]
    results = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
    if not commands[len(results) :]:
        printed = (str(one.get("output", one.get("error"))) for one in results)
        return {"text": answer([re.sub("^Output: ", "", one, flags=re.M) for one in printed])}
    step = commands[len(results)]
    name, given = ("run_shell_command", {"command": step}) if isinstance(step, str) else step
    return {"functionCall": {"name": name.replace("__", "_"), "args": given}}
