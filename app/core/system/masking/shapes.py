"""Telling a value that could be a secret from a number, a path, a word or a piece of code."""

import re

_PLACEHOLDER = re.compile(
    r"""\[(?:masked|redacted|hidden|filtered|removed|secure)|.*\$\{[\w.()]+\}
    |[-\\]?\$(?:[{(]|[A-Z_][A-Z\d_]*\b|[a-z_:]+\b|\d$)
    |<(?:[\w /|.-]*(?:>|$)|[%<])
    |\{(?:[{%]|[\w.\[\]'"() -]*\}|[A-Za-z_.]*\d?(?:[(\[]|$))|\#\{|%(?:[sv]$|\(|\w+%)
    |\[[A-Za-z_ -]+\]?$|\W*$|(?:.*\W)?[xX]{3,}$|.*(?:\*{3}|…|\.{3}|•{3}|x{6}|X{6})|(.)\1*$
    |(?i:your|insert|replace|enter|paste)(?:[-_ ]|[A-Z])|.*[-_ ](?i:here)$|__\w+__$|!(?:Ref|Sub)
    |(?i:(?:change[-_]?(?:me|it)|placeholder|redacted|example|dummy|todo|tbd|n/a)$)
    |(?:env|vault|op|file|ssm|arn|secretsmanager):""",
    re.X,
)
_NUMBER = re.compile(
    r"[-+~<>]?\d[\d_,.]*(?:e-?\d+|[kKmMgG]i?[bB]?|ms|[smhdx%]|min|-?(?:bits?|bytes?|days?))?"
    r"|v?\d+(?:\.\d+)+(?:[-+.]?[a-z]+\.?\d*)?|0x[\da-fA-F]{1,8}|\d+(?:[-/:.]\d+)+(?:T[\d:.+Z-]+)?"
)
_ROOTED = re.compile(r"~?/|\.\.?/|[A-Za-z]:\\")
_FILE = re.compile(
    r"[\w./\\-]+\.(?:pem|key|crt|pub|p12|jks|txt|json|ya?ml|toml|env|md|py|[jt]sx?|rs|go|sh)(?::\d+)?"
)
_CALL = re.compile(
    r"[&*!@(\[]*[A-Za-z_]+\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_]\w*)*!?[(\[<]"
    r"(?:$|[)\]\"'$&*{]|\d+(?:$|[,)\]])|[A-Za-z_.]+(?:$|[,=()\[\]<>]))"
    r"|!?(?:[\w.]*[a-z]{3}[\w.]*|[A-Z][A-Z\d-]{3,})\(\[?(?:$|[A-Za-z][a-z]{2}[\w.]*(?:$|[,=()]))"
    r"|[&*(\[][A-Za-z_']+\W*$"
)
_ATTRIBUTE = re.compile(r"[&*!@(]*[A-Za-z_]+(?:(?:\??\.|::|->)(?:[A-Za-z_]+|[a-z]{2}\w*))+\W*$")
_VARIABLE = re.compile(r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+")
_PART = re.compile(r"[^\W_]+")
_WORDLIKE = re.compile(r"\d*+(?:[A-Z]{0,5}[a-z]{2,}+|[A-Z]++|[a-z]){0,6}+\d*+[a-z]?")
_CASE_CHANGE = re.compile(r"[a-z][A-Z]")
_HASH = re.compile(
    r"(?:sha\d+[:-])?[\da-f]{7,128}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE
)
_ALGORITHM = re.compile(
    r"(?i)(?:sha|md|aes|rsa|[ehr]s|ed|x|argon|pbkdf|base|utf|oauth|pkcs|u?int|[uif]|bytes|v)"
    r"-?\d+(?:id|url|-\w+)*"
)
_ENDING = re.compile(
    r"(?:[^e]ed|ing|ly|[st]ion|[ai]ble|ment|ness|less|ity|ive|ous|[ae]nce|ful|ical|ary|ory|ise|ize)s?$"
)
_COMMON = """
about absent after again already also always and another any anything are argon array ask auto
bad bar basic bcrypt bearer because before below above between blank bool boolean both buffer
bytes can cannot change char characters check choose correct credentials data default denied do
does done empty enter env environment error every everyone everything expires fail fails failure
false field fine flag float foo for forgot forgotten from get good has hash have here hidden
how if in include incorrect input instead int integer invalid is it its just keep kept keychain
keyring later length letters login long lost manual maximum may minimum mismatch must name
need needs never new next nil no none not nothing now null number numbers object off ok old omit
on once one only option optional or other otherwise our out pass passphrase passwd password
passwords plain plaintext please present private prompt public pwd read remove required reset
retry rotate same scrypt secret secrets see sent set short should small some someone something
still stdin store str string strong success text that the their then there therefore these they
this those through timeout today token tokens tomorrow too true try type undefined unique unknown
unless unset until update uppercase lowercase use user username users valid value varchar vault
via was we weak were what whatever when whenever where whether which while whitespace why will with
without write written wrong yes yesterday you your
"""
_WORDS = frozenset(_COMMON.split())


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.match(value))


def is_number(value: str) -> bool:
    """Also a date, a time, a size or a version."""
    return bool(_NUMBER.fullmatch(value))


def is_reference(value: str) -> bool:
    """It names where a secret is, or how it is made: a path, a URL, a variable, an algorithm."""
    if _FILE.fullmatch(value) or _ALGORITHM.fullmatch(value) or re.match(r"\w+://", value):
        return True
    if _ROOTED.match(value):
        return not is_random(value) or "." in value or "-" in value
    is_branch = re.fullmatch(r"[a-z]+(?:/[\w.-]+)+", value)
    return bool(is_branch or _VARIABLE.fullmatch(value)) and not is_random(value)


def is_call(value: str) -> bool:
    """Or a subscript. It may be cut at its first space or quote."""
    return bool(_CALL.match(value))


def is_attribute(value: str) -> bool:
    return bool(_ATTRIBUTE.match(value)) and max(map(len, _PART.findall(value)), default=0) < 24


def is_hash(value: str) -> bool:
    """Or a UUID."""
    return bool(_HASH.fullmatch(value))


def is_word(value: str) -> bool:
    """An English word that says something of a secret, as far as a short list and endings tell."""
    word = value.lower()
    return word in _WORDS or (word.isalpha() and len(word) < 16 and bool(_ENDING.search(word)))


def has_words(text: str) -> bool:
    """Whether several words read like a message, and not like a passphrase."""
    return sum(map(is_word, _PART.findall(text))) * 3 > text.count(" ") + 1


def is_mixed(value: str) -> bool:
    """Some part of it has both letters and digits."""
    return any(not (one.isalpha() or one.isdigit()) for one in _PART.findall(value))


def is_random(value: str) -> bool:
    """Some part of it is too long or too jumbled for a word, a name or a number."""
    return any(
        len(one) >= 8
        and one.isascii()
        and (
            not _WORDLIKE.fullmatch(one)
            or len(_CASE_CHANGE.findall(one)) * 4 > len(one)
            or (len(one) >= 20 and (one.islower() or one.isupper() or not one.isalpha()))
        )
        for one in _PART.findall(value)
    )
