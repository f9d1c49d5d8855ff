"""Secrets that are known only by the name that they are given, as in `DB_PASSWORD=…`.

The more plainly a name means a secret, and the less its line reads like prose or code, the less
the value has to look like one.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from . import shapes
from .patterns import SecretSpan

_Meaning = Literal["password", "secret", "maybe"]
_Form = Literal["quoted", "setting", "label", "prose"]

_JUDGED = 120
_LONGEST_NAME = 48
_FEWEST_DIGITS = {"password": 6, "secret": 20, "maybe": _JUDGED}
_ENDING = (
    r"(?:pass(?:word|wd|phrase|code)?|pwd?|secret|token|key|credentials?|auth|pat|sig(?:nature)?"
    r"|salt|session(?:_?id)?)"
)
_SUFFIX = (
    r"(?:[_-]?(?:base|base64|b64|hex|data|value|string|prod(?:uction)?|staging|dev|live|test|old"
    r"|new|\d\d?))?"
)
_NAME_END = re.compile(
    rf"""{_ENDING}{_SUFFIX}(?P<sign>
        :\ [|>][+-]?\r?\n[ \t]{{1,40}}(?=\S{{6,4000}}+(?:[\r\n]|$))
      | [`*]{{0,2}}\ {{1,40}}\|\ {{1,40}}
      | (?:\\?["'`]\]?|\*\*)?(?::\ (?:str|string|&str)(?=\ ?=))?[ \t]{{0,40}}
        (?:=>|:=|\?=|={{1,3}}|:(?!:)(?:\*\*(?!\*))?)[ \t]{{0,40}}
      | :\r?\n[ \t]{{1,40}}(?=[^\s:]{{6,120}}(?:\s|$)) | 's\ | \ for\ [\w.@-]{{1,40}}(?::|\ is)[ ]
      | ["']?\s{{1,40}}value[:=]\ ? | ["'],\ ?(?=["']) | >(?=[^<\n]{{1,200}}</)
      | \ (?:is|was|to)(?:\ now)?:?\ | [ \t]{{1,8}}
    )(?=\S)""",
    re.X,
)
_KEY_END = re.compile(rf"{_ENDING}{_SUFFIX}$", re.I)
_NAME_BACKWARDS = re.compile(r"(?i:yek (?=\w))?(?:(?![nrt]\\)[\w.-])*", re.A)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_QUOTED = re.compile(
    r"""[bru]?(?:\\"((?:[^"\\\n]|\\\\){0,4000}+)\\"|"((?:[^"\\\n]|\\.){0,4000}+)"|'([^'\n]{0,4000}+)'"""
    r"""|`([^`\n]{0,4000}+)`)"""
)
_BARE = re.compile(
    r"""(?:[^\s"'`\\;&,<]++|["'`](?=\w)|\\(?![nrt"'\\])|[;&,](?![\w ]{1,30}=|["'])|<(?!/))++"""
)
_MORE_WORDS = re.compile(r",? [A-Za-z]+(?![\w=:])")
_NAMES_A_SECRET = re.compile(r"(?i)pass|pw|secret|token|key|cred|^(?:self|this|config|env|args)\.")

_SECRET_KEYS = """api access secret private priv auth signing encryption master license licence
client app account subscription service admin deploy consumer hmac jwt shared webhook"""
_OTHER_KEYS = """public pub publishable cache sort primary foreign partition hash range row
idempotency unique lookup map object storage group dedupe dedup routing
project issue lock index hot host commit gpg blob content"""
_OTHER_TOKENS = (
    "max min eos bos pad unk sep cls mask stop start end next page cancel design per first last"
)
_OTHER_PASSES = (
    "first second third last final next single multi one two render by all must test tests"
)
_ACCOUNTS = "db database user admin root smtp mail ftp ssh redis mysql pg proxy auth store key"


class _Value(NamedTuple):
    text: str
    form: _Form
    is_followed: bool = False
    """By more words, as in a sentence."""


def assigned_secrets(text: str, folded: str) -> Iterator[SecretSpan]:
    """`folded` is the text in lower case."""
    done = 0
    for found in _NAME_END.finditer(folded):
        end, at = found.span("sign")
        if end < done or not (meaning := _meaning(name := _name_before(text, end))):
            continue
        if found["sign"].isspace() and text[at] == "-":
            continue
        form = _form(name, found["sign"])
        if quoted := _QUOTED.match(text, at):
            start, end = quoted.span(quoted.lastindex or 0)
            is_plain = form == "prose" and not (found["sign"].isspace() and name == "PASSWORD")
            value = _Value(text[start:end][:_JUDGED], "prose" if is_plain else "quoted")
        else:
            start = at + (text[at] in "\"'")
            end = _bare_end(text, start, start + _JUDGED)
            is_argument = text[end : end + 1] in (",", ")") and not name.isupper()
            form = "label" if is_argument and form == "setting" else form
            value = _Value(text[start:end], form, bool(_MORE_WORDS.match(text, end)))
        if _is_secret(name, meaning, value):
            done = end if quoted else _bare_end(text, start, len(text))
            yield SecretSpan(start, done, _kind(name, meaning))


def is_secret_pair(key: str, value: str) -> bool:
    """Whether the whole string is a secret, given the key that it has in JSON."""
    if not _KEY_END.search(name := key[-_LONGEST_NAME:]) or "\n" in value or "[masked]" in value:
        return False
    meaning = _meaning(name)
    return meaning is not None and _is_secret(name, meaning, _Value(value[:_JUDGED], "quoted"))


def _name_before(text: str, end: int) -> str:
    match = _NAME_BACKWARDS.match(text[max(end - _LONGEST_NAME, 0) : end][::-1])
    return match[0][::-1] if match else ""


def _bare_end(text: str, start: int, limit: int) -> int:
    match = _BARE.match(text, start, limit)
    value = match[0] if match else ""
    return start + len(value.rstrip(".,;:)]}"))


def _kind(name: str, meaning: _Meaning) -> str:
    """The name is given only where it cannot be a secret itself."""
    if shapes.is_random(name) or name.lower() == meaning:
        return "password" if meaning == "password" else "secret value"
    return f"value of {name}"


def _meaning(name: str) -> _Meaning | None:
    if not (ending := _KEY_END.search(name)):
        return None
    before = _WORD.findall(name[: ending.start()])
    last, word = before[-1].lower() if before else "", ending[0].lower()
    is_own_word = not name[: ending.start()][-1:].isalpha() or ending[0][:2].istitle()
    if word.startswith(("password", "passwd", "passphrase", "passcode")):
        return None if last in ("no", "min", "max") else "password"
    if word.startswith(("pass", "pw")):
        is_setting = name.isupper() and is_own_word and last not in ("", *_OTHER_PASSES.split())
        if is_setting or last in _ACCOUNTS.split() or name in ("pwd", "Pwd", "pass"):
            return "password" if name != "pass" else "secret"
        return "maybe" if is_own_word and name != "PASS" else None
    if word.startswith("token"):
        return "maybe" if last in _OTHER_TOKENS.split() else "secret"
    if word.startswith("secret") or (word.startswith("key") and last in _SECRET_KEYS.split()):
        return "secret"
    is_other = word.startswith("key") and last in _OTHER_KEYS.split()
    is_id = word.startswith("session") and not name.isupper() and name != "session"
    return "maybe" if is_own_word and not (is_other or is_id) else None


def _form(name: str, sign: str) -> _Form:
    if sign.isspace():
        is_variable = name.isupper() and "_" in name
        return (
            "setting"
            if name.startswith("--")
            else "label"
            if is_variable or name[0] == "-"
            else "prose"
        )
    if "\n" in sign and sign.startswith((": |", ": >")):
        return "setting"
    if (sign.strip() == ":" and "\n" in sign) or "|" in sign:
        return "prose"
    if (
        sign.split()[0].rstrip(":") in ("is", "was", "to", "for", "'s")
        or "," in sign
        or "==" in sign
    ):
        return "label" if "," in sign and name.isupper() else "prose"
    return "setting" if sign in ("=", ">") or (name.isupper() and "=" in sign) else "label"


def _is_secret(name: str, meaning: _Meaning, value: _Value) -> bool:
    text, form = value.text, value.form
    if len(text) < 4 or text.startswith("--") or shapes.is_placeholder(text):
        return False
    if shapes.is_number(text):
        return text.isdigit() and form != "prose" and len(text) >= _FEWEST_DIGITS[meaning]
    if shapes.is_reference(text) or (form != "quoted" and _is_code(name, meaning, text)):
        return False
    if _WORD.findall(text.lower()) == _WORD.findall(name.lower()) and not re.search(r"\d", text):
        return False
    if " " in text:
        is_phrase = meaning == "password" or (meaning == "secret" and name.isupper())
        is_message = _NAMES_A_SECRET.search(text) if name.isupper() else shapes.has_words(text)
        return is_phrase and form == "quoted" and text[0].isalnum() and not is_message
    if meaning == "maybe":
        return (name != "session" or form == "setting") and _is_key_material(name, value)
    if shapes.is_random(text):
        is_vague = form == "prose" and "key" not in name.lower() and len(text) not in (32, 64)
        may_be_hash = name == "pass" or is_vague
        return not (may_be_hash and shapes.is_hash(text))
    if form == "prose":
        return meaning == "password" and len(text) >= 6 and _is_one_mixed_word(text)
    if meaning == "password":
        return _is_password(name, value)
    is_plain_name = name.isupper() or re.search("(?i)secret|key", name)
    is_setting = form != "label" and is_plain_name and len(text) >= (6 if name.isupper() else 10)
    if is_setting or (len(text) >= 16 and text.isalpha() and text.islower()):
        is_constant = text.isalpha() and text.isupper() and len(text) < 16
        return not (is_constant or shapes.is_word(text) or _is_identifier(text))
    return len(text) >= 7 and shapes.is_mixed(text) and not _is_identifier(text)


def _is_code(name: str, meaning: _Meaning, text: str) -> bool:
    """A password may have dots and brackets too, so there code must be named like code."""
    if meaning == "password" and name.isupper() and re.match(r"[A-Z][a-z]+[(\[]\w", text):
        return False
    is_named = meaning != "password" or bool(_NAMES_A_SECRET.search(text))
    return shapes.is_call(text) or (is_named and shapes.is_attribute(text))


def _is_key_material(name: str, value: _Value) -> bool:
    """Under a name such as `key`, which mostly means something else."""
    text, is_variable = value.text, name.isupper() and "_" in name and "SESSION" not in name
    if value.form == "prose" or shapes.is_attribute(text):
        return False
    if shapes.is_hash(text) and not is_variable:
        return len(text) == 32 and name.endswith("_key")
    if is_variable and len(text) >= 12 and text.isalpha() and text.islower():
        return not shapes.is_word(text)
    if is_variable and len(text) >= 8 and _is_one_mixed_word(text):
        return True
    return len(text) >= (8 if is_variable else 16) and shapes.is_random(text)


def _is_password(name: str, value: _Value) -> bool:
    text = value.text
    if value.form != "label":
        is_setting = name.isupper() or value.form == "quoted"
        is_remark = shapes.is_word(text) and (len(text) < 10 or not is_setting)
        return not is_remark and (name.isupper() or not _is_identifier(text))
    if shapes.is_word(text) or _is_identifier(text) or len(text) < 6:
        return False
    if shapes.is_mixed(text) or re.search(r"[!@#$%^&*+]", text):
        return True
    if not text.isalpha():
        return not (value.is_followed or shapes.has_words(re.sub("[-_/]", " ", text)))
    return text.isascii() and (len(text) >= 10 or not value.is_followed)


def _is_one_mixed_word(text: str) -> bool:
    return shapes.is_mixed(text) and not re.search(r"[-/ ]", text)


def _is_identifier(text: str) -> bool:
    """Such as `new_password` or `accessToken`: the name of a variable that holds the secret."""
    words = _WORD.findall(text)
    is_name = re.fullmatch(r"[A-Za-z_]+|[a-z]+\d{0,2}(?:_[a-z]+)+", text) and len(words) > 1
    return bool(is_name and (_NAMES_A_SECRET.search(text) or shapes.is_word(words[-1])))
