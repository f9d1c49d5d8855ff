import contextlib
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ktw_tui.core.index.embedding import embed_all
from ktw_tui.core.index.vectors import locations, model
from ktw_tui.core.index.vectors.store import VectorStore
from ktw_tui.core.system.errors import BadInput
from tests.support import entry, lacking, titles, topic

try:
    from ktw_tui.core.index.vectors import builder
    from ktw_tui.core.index.vectors.encoder import Encoder
except ModuleNotFoundError as error:
    lacking(f"the embed extra is not installed: {error}")

CENTS, QUEUE = "Whole cents", "Event queue"
QUESTION = "how is money represented"


def entries(cents="Prices and payments in dollars are stored as integers.", **fields):
    fillers = (entry(f"Filler {n}", f"The garden has {n} roses.") for n in range(12))
    queue = entry(QUEUE, "Messages wait until a worker takes them.")
    return {"shop": topic("Shop", entry(CENTS, cents, **fields), queue, *fillers)}


def wait_for_the_builder():
    """With no limit, as it gives way to all other work."""
    with builder.lock().held(wait=True):
        pass


@pytest.fixture
def shop(repo):
    return repo.project(entries())


@pytest.fixture
def encoded(monkeypatch):
    texts, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, t: texts.append(t) or encode(self, t))
    return texts


@contextlib.contextmanager
def hub(monkeypatch, answer):
    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            asked.append(self.path)
            code, body = answer(self.path)
            with contextlib.suppress(OSError):
                self.send_response(code)
                self.end_headers()
                self.wfile.write(body)

    asked = []
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield asked
        server.shutdown()


def test_the_model_is_downloaded_once_and_finds_what_shares_no_word(
    shop, model_folder, monkeypatch
):
    def answer(path):
        name = "model.onnx" if path.endswith(".onnx") else "tokenizer.json"
        return 200, (model_folder / name).read_bytes()

    with hub(monkeypatch, answer) as asked:
        assert (shop.json("find", QUESTION)["total"], asked) == (0, [])
        built = shop.json("cache", "--embed")
        assert (built["vectors"], built["rank"]) == (14, "hybrid")
        found = shop.json("find", QUESTION)
        assert (titles(found["hits"]), found["total"], found["hints"]) == ([CENTS], 1, [])
        assert shop.json("find", QUESTION, "--rank", "bm25")["total"] == 0
        assert len(asked) == 2


@pytest.mark.parametrize(
    ("code", "told"),
    [(404, "could not be downloaded"), (200, "not the expected"), (0, "timed out")],
)
def test_a_failed_download_names_the_cause_and_installs_nothing(monkeypatch, code, told):
    over = threading.Event()
    if not code:
        monkeypatch.setattr(model, "_SILENT_SECONDS", 0.1)
    with hub(monkeypatch, lambda _: (code or over.wait(), b"other")):
        with pytest.raises(BadInput, match=f"{told}.*--model DIR"):
            model.ensure(lambda _: None)
        over.set()
    assert not locations.has_model()


def test_the_model_comes_from_a_folder_and_a_bad_one_replaces_nothing(shop, model_folder):
    assert shop.json("cache", "--embed", "--model", str(model_folder))["vectors"] == 14
    done = shop.ktw("cache", "--embed", "--model", "context")
    assert (done.returncode, "has no onnx/model_quantized.onnx" in done.stderr) == (2, True)
    shop.write("bad/model.onnx", "not one")
    shop.write("bad/tokenizer.json", "{}")
    assert "cannot be used" in shop.ktw("cache", "--embed", "--model", "bad").stderr
    assert titles(shop.json("find", QUESTION, "--rank", "embed")["hits"]) == [CENTS]


def test_without_the_extra_the_rank_is_by_words_and_asking_says_how(
    shop, embeddings, workspace, monkeypatch
):
    monkeypatch.setattr(locations, "_LIBRARIES", ("not_installed",))
    assert workspace(shop).default_rank == "rescored"
    with pytest.raises(BadInput, match=r"pip install '.\[embed\]'"):
        workspace(shop).find(QUESTION, rank="embed")
    assert workspace(shop).find(QUESTION, rank="hybrid").lacks_vectors == "all"


def test_a_search_on_partial_vectors_says_so_and_one_builder_completes_them(
    shop, embeddings, workspace
):
    with builder.lock().held(wait=True):
        assert workspace(shop).find("integers", rank="hybrid").lacks_vectors == "some"
        done = shop.ktw("find", "integers")
        assert (CENTS in done.stdout, "incomplete: 0 of 14" in done.stderr) == (True, True)
    assert "incomplete" in shop.json("find", QUESTION)["hints"][0]
    wait_for_the_builder()
    found = shop.json("find", QUESTION)
    assert (titles(found["hits"]), found["hints"]) == ([CENTS], [])


def test_hybrid_keeps_the_default_order_of_matches_that_have_no_vector(shop, embeddings, workspace):
    index, text = workspace(shop), "garden worker pays dollars"
    with builder.lock().held(wait=True):
        assert index.find(text, rank="hybrid").hits == index.find(text, rank="rescored").hits


def test_only_new_content_is_computed_and_an_edit_shows_at_once(
    shop, embeddings, workspace, encoded
):
    index = workspace(shop)
    embed_all(index)
    assert titles(index.find(QUESTION, rank="hybrid").hits) == [CENTS]
    encoded.clear()
    (shop / "context/shop.md").unlink()
    shop.project({"moved": entries(status="open")["shop"]})
    assert index.find(QUESTION, rank="hybrid").hits[0].topic == "moved"
    assert encoded == [QUESTION]
    shop.project({"moved": entries("Cats sleep in the sun.")["shop"]})
    for one in (index, workspace(shop)):
        found = one.find("a kitten naps outside", rank="hybrid")
        assert (titles(found.hits)[0], found.hints, found.lacks_vectors) == (CENTS, (), "")
    assert sum("Cats" in text for text in encoded) == 1


@pytest.mark.parametrize("rank", ["embed", "hybrid"])
def test_filters_phrases_and_exclusions_hold_for_hits_by_meaning(shop, embeddings, workspace, rank):
    index = workspace(shop)
    embed_all(index)
    assert titles(index.find(f"{QUESTION} status:active", rank=rank).hits) == [CENTS]
    for narrowing in ("status:open", "-integers", '"no such phrase"'):
        assert index.find(f"{QUESTION} {narrowing}", rank=rank).total == 0
    few, all_ = (index.find("garden roses", rank=rank, limit=n) for n in (3, None))
    assert (few.hits, few.total, len(all_.hits)) == (all_.hits[:3], 12, 12)


def test_damaged_vectors_or_a_damaged_model_never_fail_a_query(shop, embeddings, private_home):
    shop.json("cache", "--embed")
    shop.json("find", QUESTION)
    damaged = [*private_home.rglob("vectors.npz"), *embeddings.glob("vectors-*")]
    assert len(damaged) == 2
    for path in damaged:
        path.write_bytes(b"damaged" * 999)
    with builder.lock().held(wait=True):
        assert titles(shop.json("find", "integers")["hits"]) == [CENTS]
    (embeddings / "model.onnx").write_text("damaged")
    found = shop.json("find", "integers")
    assert (titles(found["hits"]), "used keyword search only" in found["hints"][0]) == (
        [CENTS],
        True,
    )


def test_the_runtime_s_telemetry_is_off(shop, embeddings, private_home):
    """With it on, a device id and a queue of events appear in the cache folder."""
    done = shop.ktw(
        "find", QUESTION, "--rank", "embed", ORT_DISABLE_TELEMETRY="", CI="", HOME=str(private_home)
    )
    wait_for_the_builder()
    assert (done.returncode, os.listdir(private_home / "cache")) == (0, ["keep-the-why"])


def test_a_misspelt_word_still_gets_its_suggestion(shop, embeddings):
    shop.json("cache", "--embed")
    done = shop.ktw("find", "gardenx")
    assert (
        "Filler" in done.stdout,
        "semantic search alone; did you mean: garden" in done.stderr,
    ) == (
        True,
        True,
    )


def test_a_builder_forgets_what_nobody_asked_for_in_half_a_year(
    shop, embeddings, workspace, monkeypatch
):
    store, now, earlier = VectorStore(), time.time(), embeddings / "vectors-earlier.sqlite3"
    earlier.touch()
    store.put({b"used": b"1", b"unused": b"2"})
    store.prune()
    monkeypatch.setattr(time, "time", lambda: now + 179 * 86_400)
    store.get([b"used"])
    store.prune()
    assert earlier.exists()
    monkeypatch.setattr(time, "time", lambda: now + 181 * 86_400)
    embed_all(workspace(shop))
    assert (store.get([b"used", b"unused"]), earlier.exists()) == ({b"used": b"1"}, False)
