import pytest

from ktw_tui.core.masking import Masker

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
    given = {
        "db": [{"password": "hunter-two", "port": 5432}],
        "token": "is renewed daily",
        "secret": "rotated",
    }
    assert Masker().value(given) == given | {"db": [{"password": "[masked]", "port": 5432}]}
