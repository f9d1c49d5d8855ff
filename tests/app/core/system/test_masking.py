import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import masking_cases
from benchmarks.masking import leaks
from ktw_tui.core.system.masking import Masker

# Built here, so that no scanner takes this file for a leak.
BODY = "aB3" * 12


@pytest.mark.parametrize(
    "line",
    [
        *("key sk-ant-api03-{}.", "\\nsk-proj-{}", "ghp_{}", "github_pat_{}", "xoxb-{}", "AIza{}"),
        *("eyJ{0}.eyJ{0}.{0}", "postgres://app:{}@db/shop", "Authorization: Bearer {}"),
        *("export DB_PASSWORD={}", '{{"api_key": "{}"}}', "client_secret: {}", "--token={} -v"),
        *('\\"password\\": \\"{}\\"', "AWS_SECRET_ACCESS_KEY = {}"),
        *("DB_PASS={}", "SECRET_KEY_BASE={}", "login --password {}", "curl -s -u admin:{} x"),
        'PASSWORD="correct {} staple"',
        "------BEGIN PRIVATE" + " KEY-----\n-Proc-Type: 4\n-{0}\n-aB3\n------END PRIVATE KEY-----",
        "1→-----BEGIN PRIVATE" + " KEY-----\n2→{0}\n3→{0}\n",
        "-----BEGIN RSA PRIVATE" + " KEY-----\n{0}\n{0}\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_a_secret_is_masked_and_counted_once(line):
    masker = Masker()
    masked = masker.text(line.format(BODY))
    assert ("aB3" in masked, masker.text(masked), masker.count) == (False, masked, 1)


@pytest.mark.parametrize(
    "text",
    [
        "The token: expired. Reset the password: tomorrow.",
        "task-runner-with-a-very-long-name, sk-learn-compatible-estimators",
        "max_tokens=16000, token = next(tokens), API_KEY=$KEY, Bearer authentication",
        "CSRF_TOKEN=false, so use Bearer authentication/OAuth2",
        "It starts with -----BEGIN PRIVATE" + " KEY-----\n\nso the parser must use PKCS8",
        "commit 83dc2b130d03f1ede355cbd4aca4e9d948bb536c at https://example.org:8080/a@b",
    ],
)
def test_ordinary_text_stays(text):
    assert Masker().text(text) == text


def test_a_value_under_a_secrets_name_is_masked():
    payload = {
        "db": [{"password": "hunter-two", "port": 5432}],
        "token": "is renewed daily",
        "secret": "rotated",
    }
    assert Masker().value(payload) == payload | {"db": [{"password": "[masked]", "port": 5432}]}


@pytest.mark.parametrize("seed", range(3))
def test_the_table_holds_both_ways(seed):
    masked = [
        (*one, Masker().text(one[0]))
        for one in masking_cases.secrets(seed, with_known_errors=False)
    ]
    assert [text for text, secret, result in masked if leaks(text, secret, result)] == []
    assert [result for *_, result in masked if Masker().text(result) != result] == []
    assert [
        one
        for one in masking_cases.harmless(seed, with_known_errors=False)
        if Masker().text(one) != one
    ] == []


def test_the_report_has_kinds_and_places_and_no_secret():
    masker, token = Masker(), f"ghp_{BODY}"
    masked = masker.value({"steps": ["ok", f"a\nDB_PASSWORD={BODY}"], token: 1, f"{token}x": token})
    assert list(masked) == ["steps", "[masked]", "[masked] 3"]
    assert masker.notes() == [
        "4 secrets masked: value of DB_PASSWORD in steps[1], line 2; "
        "GitHub token in a key (2 times); GitHub token in [masked] 3"
    ]


def test_only_the_secret_goes():
    text = "Ran `DB_PASSWORD=Xy7(kL9mQ2`, then postgres://app:p@ss/w0rd@db/shop."
    assert (
        Masker().text(text) == "Ran `DB_PASSWORD=[masked]`, then postgres://app:[masked]@db/shop."
    )


_ESCAPES = ["\x1b[0m", "\x1b[38;5;9m", "\x9b1m", "\x1b]0;t\x07", "\x9d0;t\x9c", "#\b", "\x1b(B"]


@given(st.lists(st.tuples(st.integers(0, 39), st.sampled_from([*_ESCAPES, "\u200b", "\\e[1m"]))))
def test_no_escape_hides_a_secret(inserts):
    characters = list(f"ghp_{BODY}")
    for at, escape in inserts:
        characters[at] = escape + characters[at]
    masked = Masker().text(f"a {''.join(characters)} b")
    assert masked.replace("\u200b", "").replace("\\e[1m", "") == "a [masked] b"


@given(
    st.lists(st.sampled_from([*"=:\"'`\\ \n@\x1b[\bİ.", "token", "password", "://", "aB3aB3aB3"]))
)
def test_any_text_comes_back_without_escapes_and_with_a_report_for_each_mask(pieces):
    masker = Masker()
    masked = masker.text("".join(pieces))
    assert ({"\x1b", "\b"} & set(masked), masked.count("[masked]")) == (set(), masker.count)
