"""Secrets that are known by their own format, or by the command, URL or header around them.

Every repeat is bounded, or ends the match, so that the time is linear in the text.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import shapes


class SecretSpan(NamedTuple):
    """The position and kind of a secret in a text."""

    start: int
    end: int
    kind: str


class _Rule(NamedTuple):
    kind: str
    hints: str
    """The pattern is only compiled and tried where one of these is in the lower-case text."""
    pattern: str
    """If a group takes part in the match, only that is the secret."""
    accepts: Callable[[str], bool] = lambda value: len(value) >= 40 or value[-8:].lower() != "x" * 8


def _is_literal(value: str) -> bool:
    is_variable = value.isupper() and shapes.is_reference(value)
    return not (shapes.is_placeholder(value[:200]) or is_variable or value.lower() in _STAND_INS)


def _is_generated(value: str) -> bool:
    return not shapes.is_placeholder(value[:200]) and shapes.is_random(value[:200])


def _is_credential(value: str) -> bool:
    value = value[:200]
    is_blob = bool(re.fullmatch(r".*=|[a-z]{16,}|[A-Za-z]*[A-Z]{2}[a-z][A-Za-z]*", value))
    is_other = shapes.is_placeholder(value) or shapes.is_reference(value) or shapes.is_number(value)
    return not is_other and (shapes.is_mixed(value) or shapes.is_random(value) or is_blob)


def _is_no_slug(value: str) -> bool:
    """A branch may begin like a key. Its parts are words, numbers and short hashes."""
    parts = re.split("[-_]", value[:200])
    is_long = any(len(one) >= 16 and (len(parts) == 2 or shapes.is_mixed(one)) for one in parts)
    is_jumbled = any(shapes.is_random(one) and not shapes.is_hash(one) for one in parts)
    return (is_long or is_jumbled) and not shapes.is_placeholder(value[:200])


_STAND_INS = ("pass", "password", "passwd", "pwd", "pw", "secret", "token", "x-oauth-basic")
# In JSON within text, a line starts after a spelled-out \n.
_START = r"(?:(?<![A-Za-z\d])|(?<=\\[nrt]))"
_BEGIN, _END = (
    rf"-----{edge} [A-Z\d ]{{0,30}}PRIVATE KEY[A-Z ]{{0,10}}-----" for edge in ("BEGIN", "END")
)
_BASE64 = r"[A-Za-z\d+/=]{30,}"
_ARGUMENT = r"""(?:\\?"([^"\\\n]{1,200})\\?"|'([^'\n]{1,200})'|(?!-)([^\s"'`\\]+))"""
_OPTIONS = r"(?: +(?![|;&])[^\s|]{1,100}+){0,12}? +"

_FORMATS = (
    ("Anthropic key", "sk-ant-", r"sk-ant-[a-z]{3,5}\d\d-[\w-]{8,}"),
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", r"gh[pousr]_[A-Za-z\d]{16}\w*"),
    ("GitHub token", "github_pat_", r"github_pat_(?=\w{0,40}[A-Z\d])\w{20,}"),
    (
        "GitLab token",
        "glpat- gldt- glrt- glptt- glcbt-",
        r"gl(?:pat|dt|rt|ptt|cbt)-(?![a-z]+-[a-z]+-)[\w-]{20,}",
    ),
    ("Slack token", "xox xapp-", r"(?:xox[abceprs]|xapp)-(?=[\w-]{0,20}\d)[\w-]{10,}"),
    ("Stripe key", "k_live_ k_test_", r"[sr]k_(?:live|test)_[A-Za-z\d]{10}\w*"),
    ("webhook secret", "whsec_", r"whsec_[A-Za-z\d+/=]{16,}"),
    ("AWS key", "akia asia", r"(?<![A-Z])A[KS]IA[A-Z\d]{16}(?![A-Z\d])"),
    ("Google key", "aiza gocspx- ya29.", r"AIza[\w-]{30,}|(?:GOCSPX-|ya29\.)[\w-]{20,}"),
    ("Hugging Face token", "hf_", r"hf_[A-Za-z\d]{30,}"),
    ("npm token", "npm_", r"npm_[A-Za-z\d]{30,}"),
    ("PyPI token", "pypi-ag", r"pypi-Ag[\w-]{30,}"),
    ("RubyGems key", "rubygems_", r"rubygems_[\da-f]{40,}"),
    ("Docker token", "dckr_", r"dckr_[po]at_[\w-]{20,}"),
    ("SendGrid key", "sg.", r"SG\.[\w-]{16,32}\.[\w-]{30,}"),
    ("Twilio key", "sk", rf"{_START}SK[\da-f]{{32}}\b"),
    ("Mailchimp key", "-us", r"\b[\da-f]{32}-us\d{1,2}\b"),
    ("Shopify token", "shp", r"shp(?:at|ca|pa|ss)_[\da-fA-F]{32,}"),
    ("Square token", "sq0", r"sq0(?:atp|csp)-[\w-]{22,}"),
    ("DigitalOcean token", "_v1_", r"do[opr]_v1_[\da-f]{40,}"),
    ("Databricks token", "dapi", r"dapi[\da-f]{32,}"),
    ("Vault token", "hvs. hvb.", r"hv[sb]\.[A-Za-z\d]{8}[\w-]{16,}"),
    ("Atlassian token", "atatt3", r"ATATT3[\w=-]{30,}"),
    ("Azure secret", "q~", r"(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{31,}"),
    ("Telegram token", ":aa", r"(?<!\d)\d{8,10}:AA[\w-]{30,}"),
    ("age key", "age-secret-key-1", r"AGE-SECRET-KEY-1[A-Z\d]{50,}"),
    ("API key", "gsk_ xai- pplx- r8_", r"(?:gsk_|xai-|pplx-|r8_)[A-Za-z\d]{32,}"),
    ("API key", "lin_api_ ntn_ sbp_ glsa_", r"(?:lin_api|ntn|sbp|glsa)_[A-Za-z\d]{32}\w*"),
    ("API key", "pmak- nrak- sntry tskey-", r"(?:PMAK-|NRAK-|sntry[su]_|tskey-)[\w+/=-]{24,}"),
    ("API key", "dp.pt. dp.st.", r"dp\.[ps]t\.[\w.-]{40,}"),
    ("JSON web token", "eyj", r"(?:(?<![\w-])|(?<=\\[nrt]))eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}"),
    ("Slack webhook", "hooks.slack.com", r"hooks\.slack\.com/[a-z]{1,12}/([A-Z][\w/]{16,})"),
    (
        "password hash",
        "$1$ $2a$ $2b$ $2y$ $5$ $6$ $y$ $apr1$ $argon2",
        r"\$(?:[156y]|2[aby]|apr1|argon2(?:id?|d))\$(?:[\w=,./+]{1,40}\$){1,3}[\w./+]{22,}",
    ),
    ("signature in a URL", "-signature=", r"X-(?:Amz|Goog)-Signature=([\da-f]{32,})"),
    ("Discord webhook", "/api/webhooks/", r"/api/webhooks/\d{1,30}/([\w-]{20,})"),
    ("Teams webhook", "webhook.office.com", r"webhook\.office\.com/\w{1,12}/([\w@/-]{36,})"),
    # A key's lines may carry a diff's marks, line numbers or headers.
    (
        "private key",
        "-----begin",
        rf"(?s){_BEGIN}(?=[ \t]{{0,9}}(?:[\r\n]|\\+[rn]|{_BASE64}))"
        rf"(?:(?!-----BEGIN).){{0,20000}}?{_END}"
        rf"|{_BEGIN}(?:(?:\s|\\[rn]){{1,8}}+[^\n]{{0,40}}?{_BASE64})++",
    ),
    ("private key", "private-lines:", r"Private-Lines: \d+\s{1,2}((?:[A-Za-z\d+/=]{20,}\s{0,2})+)"),
    ("private key", "ls0tls1crudjti", r"key(?:-data)?: {1,3}(LS0tLS1CRUdJTi[A-Za-z\d+/=]+)"),
)
_PASSWORDS = (
    (
        "password in a URL",
        "://",
        # Up to the last @ before the host, since a password may hold @ and / itself.
        r"""://[^\s:/\[?#"']{0,100}+:(?!\d{1,5}[/?#]|[$<{]\S{1,40}?/)"""
        r"""((?:(?!://|\?\w{1,30}=)[^\s"'`<>]){1,200})(?<!/)@(?=[\w\[$<{/])""",
    ),
    ("password in a URL", "@tcp( @unix(", r"(?<=\w):([^\s:]{1,100})@(?:tcp|unix)\("),
    (
        "password in a command",
        "curl http",
        rf"""\b(?:curl{_OPTIONS}(?:-u|--(?:proxy-)?user)|https?{_OPTIONS}(?:-a|--auth))[ =]?"""
        r"""\\?["']?[^\s:]{0,100}+:([^\s"'`\\]+)""",
    ),
    (
        "password in a command",
        "mysql mariadb",
        rf"(?:mysql|mariadb)[a-z-]{{0,9}}{_OPTIONS}-p(?!ort\b|rotocol){_ARGUMENT}",
    ),
    ("password in a command", "sshpass", rf"sshpass +-p ?{_ARGUMENT}"),
    (
        "password in a command",
        "login mongo",
        rf"(?:\b(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?){_OPTIONS}"
        rf"-p (?![\d:]{{2,11}}\s){_ARGUMENT}",
    ),
    ("password in a command", "redis-cli", rf"redis-cli{_OPTIONS}-a {_ARGUMENT}"),
    ("password in a command", "zip", rf"zip{_OPTIONS}-P {_ARGUMENT}"),
    ("password in a command", "ssh-keygen", rf"ssh-keygen{_OPTIONS}-[NP] {_ARGUMENT}"),
    ("password in a command", "sqlcmd", rf"sqlcmd{_OPTIONS}-P ?{_ARGUMENT}"),
    ("password in a command", "ldap", rf"ldap[a-z]{{3,6}}{_OPTIONS}-w {_ARGUMENT}"),
    (
        "password in a command",
        "htpasswd",
        rf"htpasswd -[a-zA-Z]{{0,3}}b\w{{0,3}} \S{{1,200}} \S{{1,99}} {_ARGUMENT}",
    ),
    ("password in a command", "pass:", rf"-pass(?:in|out|word)? pass:{_ARGUMENT}"),
    (
        "password in a command",
        "-stdin sudo",
        r"""\becho (?:-n )?["']?([^\s"']{1,200}+)["']? ?\| ?"""
        r"(?:sudo -S|[^\n|]{0,200}-password-stdin)",
    ),
    (
        "password in a command",
        "convertto-securestring",
        r"""(?i)convertto-securestring (?:-\w{1,20} ){0,3}(?=["'])""" + _ARGUMENT,
    ),
    (
        "secret in a command",
        "secret",
        rf"\bsecret set{_OPTIONS}(?:-b|--body|--value)[ =]{_ARGUMENT}",
    ),
    (
        "password in code",
        "auth login( credential(",
        r"""(?:[aA]uth ?= ?|(?:Basic|Digest)Auth|\.login|Credential)\("""
        r"""\\?["'][^"'\n]{1,100}["'], ?\\?["']([^"'\\\n]{4,200})\\?["']\)""",
    ),
    ("passphrase", "passphrase=", r"(?m)^[a-z_]{0,20}passphrase=(?![\"'])([^\r\n,()]{8,200})\r?$"),
    ("password in SQL", "identified", r"(?i)identified (?:with \w{1,40} )?by '([^'\n]{1,200})'"),
    (
        "netrc password",
        "password",
        r"(?m)(?:(?:\bmachine\s{1,9}\S{1,200}|(?<![^\n])default)\s{1,9}(?:login\s{1,9}\S{1,200}\s{1,9})"
        r"|\bmachine\s{1,9}[\w-]{1,63}\.\S{1,200}\s{1,9}|^[ \t]{0,9}login \S{1,200}\s{1,9})"
        r"password[ \t]{1,9}([^\s\\`]+)",
    ),
    ("pgpass password", ":5432:", r":5432:[\w*-]{1,63}:[\w*-]{1,63}:(\S+)"),
)
_RULES = (
    *(_Rule(*one) for one in _FORMATS),
    _Rule("API key", "sk-", rf"(?:{_START}sk-|sk-(?=proj-|svcacct-))[\w-]{{16,}}", _is_no_slug),
    *(_Rule(*one, _is_literal) for one in _PASSWORDS),
    _Rule("token in a URL", "://", r"://([\w-]{20,200}+)(?::(?:x-oauth-basic)?)?@", _is_generated),
    _Rule(
        "Authorization header",
        "authorization",
        r"""(?i)authorization\\?["']?\]? ?(?:[:=]|,(?= ?["'])) {0,3}\\?["']?(?:[a-z-]{3,12} +)?"""
        r"(?![\w-]{1,40} [<$])([\w.~+/=:-]{7,}[\w=])",
        _is_credential,
    ),
    _Rule("bearer token", "bearer", r"(?i)\bbearer ([\w.~+/=-]{11,}[\w=])", _is_credential),
)
_HINTS = [(hint, rule) for rule in _RULES for hint in rule.hints.split()]

_COOKIES = re.compile(r"""(?:cookie\\?["']?[:= ]| -b ) {0,3}\\?["']?([\w.-]{1,80}=[^\n"']*)""")
_COOKIE = re.compile(r"(?:^|; ?)([\w.-]+)=([^\s;,\\`]*[^\s;,\\`.)])")
_SESSION = re.compile(r"(?i)sess|sid|token|auth|jwt|csrf|xsrf|remember")


def known_secrets(text: str, folded: str) -> Iterator[SecretSpan]:
    """`folded` is the text in lower case."""
    for rule in dict.fromkeys([rule for hint, rule in _HINTS if hint in folded]):
        for match in re.finditer(rule.pattern, text):
            if rule.accepts(match[group := match.lastindex or 0]):
                yield SecretSpan(*match.span(group), rule.kind)
    for header in _COOKIES.finditer(folded) if "cookie" in folded or " -b " in folded else ():
        start = header.start(1)
        for cookie in _COOKIE.finditer(text[start : header.end()]):
            name, value = cookie.groups()
            is_session = _SESSION.search(name) and len(value) > 5 and not shapes.is_word(value)
            if (is_session and _is_literal(value)) or _is_generated(value):
                yield SecretSpan(start + cookie.start(2), start + cookie.end(2), "cookie")
