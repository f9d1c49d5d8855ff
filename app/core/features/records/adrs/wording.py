"""What ktw writes into a decision record, in that record's language."""

import re
from collections import Counter

from ....sources.adr import vocabulary as words
from ....sources.adr.documents import RecordDocument
from ....system.markdown.blocks import HEADING

ALTERNATIVES, LINKS, RELATED = "Alternatives considered", "Links", "Relates to"
SOURCE, REVISIT, CODE = "Source", "Revisit when", "Code"

_LANGUAGES = ("fr", "de", "es", "pt", "ja", "zh")
_TRANSLATIONS = {
    ALTERNATIVES: "Options écartées, Verworfene Alternativen, Alternativas descartadas, "
    "Alternativas descartadas, 検討した代替案, 备选方案",
    LINKS: "Liens, Links, Enlaces, Links, リンク, 链接",
    RELATED: "Voir aussi, Siehe auch, Véase también, Ver também, 関連:, 相关:",
    SOURCE: "Source, Quelle, Fuente, Fonte, 出典, 来源",
    REVISIT: "À revoir si, Erneut prüfen wenn, Revisar cuando, Rever quando, 見直す条件, 重审条件",
    CODE: "Code, Code, Código, Código, コード, 代码",
}
_SECTIONS = (words.STATUS, words.CONTEXT, words.DECISION, words.CONSEQUENCES)


def translated(english: str, language: str) -> str:
    forms = dict(zip(_LANGUAGES, _TRANSLATIONS[english].split(", "), strict=True))
    return forms.get(language, english)


def phrase(meaning: str, language: str, other: str = "") -> str:
    """Such as "remplacé par …", with the other record in its place."""
    form = words.written(meaning, language)
    return form.replace(words.SLOT, other) if words.SLOT in form else f"{form} {other}".rstrip()


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def language_of(document: RecordDocument) -> str:
    """That of most of its headings. Languages share some, such as "Status" and "Contexto"."""
    names = [one.source.strip("*_:： ") for one in document.blocks if one.kind == HEADING]
    votes = Counter(
        language
        for name in names[:50]
        for language in words.LANGUAGES
        if re.fullmatch(words.pattern(*_SECTIONS, language=language), name, re.I)
    )
    return max(words.LANGUAGES, key=votes.__getitem__)
