"""The real SDKs, against loopback servers."""

import json
import socket
import socketserver
import threading

import pytest

from ktw_tui.core.features.models.choosing import ModelSettings, open_model
from ktw_tui.core.llm.model import CallFailed, Message
from ktw_tui.core.model.usage import Usage
from tests.mock_model import MockModel

both = pytest.mark.parametrize("provider", ["anthropic", "openai"])
AMBIENT = {
    **dict.fromkeys(("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"), "ambient-key"),
    **dict.fromkeys(("OPENAI_API_KEY", "OPENAI_ADMIN_KEY"), "ambient-key"),
    **dict.fromkeys(("OPENAI_ORG_ID", "OPENAI_PROJECT_ID"), "ambient-id"),
    **dict.fromkeys(
        ("ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS"),
        "X-Team: ambient-header\nAuthorization: Bearer ambient-token",
    ),
}


@pytest.fixture
def server():
    with MockModel(["Yes."]) as model:
        yield model


def url_of(server, provider):
    return server.url + "/v1" * (provider == "openai")


def ask(server, provider="openai", text="Why?", **settings):
    given = {"provider": provider, "base_url": url_of(server, provider)} | settings
    return open_model(ModelSettings(**given)).reply("Be brief.", [Message("user", text)])


@both
@pytest.mark.parametrize(("key_env", "sent"), [(None, None), ("MINE", "Bearer my-key")])
def test_another_server_gets_only_the_key_named_for_it(
    server, monkeypatch, provider, key_env, sent
):
    for name, value in (AMBIENT | {"MINE": "my-key"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", f"{server.url}/another")
    assert ask(server, provider, key_env=key_env).text == "Yes."
    assert (server.requests[0]["key"], "ambient" in json.dumps(server.headers)) == (sent, False)


@pytest.mark.parametrize(
    ("provider", "variable"),
    [
        ("anthropic", "ANTHROPIC_API_KEY"),
        ("anthropic", "ANTHROPIC_AUTH_TOKEN"),
        ("openai", "OPENAI_API_KEY"),
    ],
)
def test_the_server_in_the_vendors_own_variable_gets_its_key(
    server, monkeypatch, provider, variable
):
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", url_of(server, provider) + "/")
    ask(server, provider, base_url=None)
    monkeypatch.setenv(variable, "own-key")
    ask(server, provider, base_url=None)
    ask(server, provider)
    assert [one["key"] for one in server.requests] == [None, "Bearer own-key", "Bearer own-key"]


def test_a_server_that_wants_a_key_is_told_apart_and_a_login_in_the_url_is_sent(server):
    ask(server, base_url=url_of(server, "openai").replace("//", "//me:word@"))
    assert server.requests[0]["key"].startswith("Basic ")
    server.replies = [401]
    with pytest.raises(CallFailed, match=r"was sent no key; name .* --key-env"):
        ask(server)


@both
def test_a_redirect_is_followed_only_on_the_same_server(server, provider):
    with MockModel(["No."]) as other:
        server.replies = [["redirect", server.url], ["redirect", other.url]]
        with pytest.raises(CallFailed, match=f"redirects to {other.url}, where nothing was sent"):
            ask(server, provider)
    assert (len(server.requests), other.requests) == (2, [])


@both
@pytest.mark.parametrize(("stop", "said"), [("cut", "was cut off"), ("refused", "it refused")])
def test_a_cut_or_refused_reply_is_named_and_not_retried(server, provider, stop, said):
    server.replies = [[stop, "Yes, but"]]
    with pytest.raises(CallFailed, match=said) as caught:
        ask(server, provider)
    assert (caught.value.outcome, len(server.requests)) == (stop, 1)


def test_a_refusal_in_its_own_field_is_one_and_cache_writes_are_counted_apart(server):
    details = {"cached_tokens": 60, "cache_write_tokens": 30}
    usage = {"prompt_tokens": 100, "completion_tokens": 5, "prompt_tokens_details": details}
    choice = {"finish_reason": "stop", "message": {"content": None, "refusal": "I cannot."}}
    server.replies = [["raw", {"choices": [choice], "usage": usage}]]
    with pytest.raises(CallFailed, match=r"refused to answer \(I cannot") as caught:
        ask(server)
    assert caught.value.usage == Usage(10, 60, 30, 5)


@both
def test_a_request_that_timed_out_is_not_sent_again(server, provider):
    ask(server, provider)
    server.may_answer.clear()
    with pytest.raises(CallFailed, match=r"no answer within 0\.7 seconds"):
        ask(server, provider, timeout=0.7)
    assert len(server.requests) <= 2


@both
def test_a_busy_server_is_asked_twice_more(server, monkeypatch, provider):
    monkeypatch.setattr("ktw_tui.core.llm.sdk._RETRY_PAUSES", (0, 0))
    server.replies = [429, 503, "Yes.", 500]
    assert ask(server, provider).text == "Yes."
    with pytest.raises(CallFailed, match="500"):
        ask(server, provider)
    assert len(server.requests) == 6


def test_a_server_that_read_only_a_part_of_the_request_gives_no_answer(server):
    usage = {"prompt_tokens": 4_096, "completion_tokens": 5}
    server.replies = [["raw", {"choices": [{"message": {"content": "Yes."}}], "usage": usage}]]
    assert ask(server, text="word " * 5_000).text == "Yes."
    with pytest.raises(CallFailed, match=r"read only 4,096 tokens of about 20,0.*--part-size"):
        ask(server, text="word " * 20_000)


def test_all_that_is_sent_is_masked(server):
    ask(server, text="It is ghp_" + "a1" * 18)
    assert "a1a1" not in json.dumps(server.requests)


class Socks(socketserver.StreamRequestHandler):
    """Takes every connection to the mock, whatever name was asked for."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        self.server.hosts.append(self.rfile.read(self.rfile.read(5)[4] + 2)[:-2].decode())
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        self.server.model.finish_request(self.connection, self.client_address)
        self.connection.shutdown(socket.SHUT_RDWR)


def test_a_socks_proxy_is_used_but_not_for_this_machine(server, monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.model, proxy.hosts = server, []
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        address = f"127.0.0.1:{proxy.server_address[1]}"
        monkeypatch.setenv("ALL_PROXY", f"socks5://{address}")
        assert (ask(server).text, proxy.hosts) == ("Yes.", [])
        assert ask(server, base_url="http://model.invalid/v1").text == "Yes."
        assert proxy.hosts == ["model.invalid"]
        monkeypatch.setenv("ALL_PROXY", f"gopher://{address}")
        with pytest.raises(CallFailed, match="check ALL_PROXY"):
            ask(server, base_url="http://model.invalid/v1")
