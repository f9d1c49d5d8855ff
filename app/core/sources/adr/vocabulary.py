"""The labels and status words of decision records, in every language that is read."""

import re
from functools import cache

# Labels of fields and sections.
STATUS, DATE, TITLE, HISTORY = "status", "date", "title", "history"
CONTEXT, DECISION, CONSEQUENCES, OTHER_SECTION = "context", "decision", "consequences", "summary"
SUCCESSOR = "successor"
# Status words.
ACCEPTED, PROPOSED, ON_HOLD, REPLACED = "accepted", "proposed", "on hold", "superseded"
ENDED, DRAFT = "deprecated", "draft"
STATUS_WORDS = (ACCEPTED, PROPOSED, ON_HOLD, REPLACED, ENDED, DRAFT)
# Words around a status.
REPLACED_BY, REPLACES, AMENDED_BY = "superseded by", "supersedes", "amended by"
PARTLY, NOT, ON, THIS_RECORD_IS = "partly", "not", "on", "this record is"
SECTION, STILL, IF, NONE = "section", "still", "if", "none"

ENGLISH = "en"
SLOT = "…"
"""Stands for the other record, in a phrase that does not end with it."""

# Each language's first phrase is the one to write. `[…]` lists a letter's forms, `(…)` is optional.
_TABLE = {
    STATUS: {
        "en": "Status, decision status, adr status, status of this document, state",
        "fr": "Statut, [ée]tat, statut de la décision",
        "de": "Status, Zustand, Entscheidungsstatus",
        "es": "Estado, estatus, estado de la decisión",
        "pt": "Estado, situação, status da decisão",
        "ja": "ステータス, 状態, 状況",
        "zh": "状态, 狀態, 决策状态",
    },
    DATE: {
        "en": "Date, decision date, date decided, created, creation date, date created, "
        "start date, revdate",
        "fr": "Date, date de décision, date de création",
        "de": "Datum, Entscheidungsdatum",
        "es": "Fecha",
        "pt": "Data",
        "ja": "日付, 決定日, 作成日",
        "zh": "日期, 决策日期",
    },
    TITLE: {
        "en": "Title",
        "fr": "Titre",
        "de": "Titel",
        "es": "T[íi]tulo",
        "pt": "Título",
        "ja": "タイトル",
        "zh": "标题, 標題",
    },
    HISTORY: {
        "en": "History, status history, status log, revision history, change( )log, revisions",
        "fr": "Historique",
        "de": "Historie, Verlauf, Statusverlauf",
        "es": "Historial",
        "pt": "Histórico",
        "ja": "履歴, 変更履歴",
        "zh": "历史, 变更记录",
    },
    SUCCESSOR: {
        "en": "Successor",
        "fr": "Successeur",
        "de": "Nachfolger",
        "es": "Sucesor",
        "pt": "Sucessor",
        "ja": "後継",
        "zh": "后继",
    },
    CONTEXT: {
        "en": "Context, context and problem statement, problem, problem statement, background",
        "fr": "Contexte, problème",
        "de": "Kontext, Hintergrund, Problemstellung",
        "es": "Contexto, problema",
        "pt": "Contexto",
        "ja": "コンテキスト, 背景, 文脈",
        "zh": "背景, 上下文",
    },
    DECISION: {
        "en": "Decision, decision outcome",
        "fr": "Décision",
        "de": "Entscheidung",
        "es": "Decisión",
        "pt": "Decisão",
        "ja": "決定, 決定事項, 意思決定",
        "zh": "决策, 决定, 決策",
    },
    CONSEQUENCES: {
        "en": "Consequences",
        "fr": "Conséquences",
        "de": "Konsequenzen, Folgen",
        "es": "Consecuencias",
        "pt": "Consequências",
        "ja": "結果, 影響",
        "zh": "后果, 影响",
    },
    OTHER_SECTION: {
        "en": "Summary, abstract, motivation, introduction, overview, goals, proposal, rationale, "
        "metadata, (table of )contents",
        "fr": "Résumé, sommaire",
        "de": "Zusammenfassung, Einleitung",
        "es": "Resumen, introducción, motivación",
        "pt": "Resumo, introdução, motivação",
        "ja": "概要",
        "zh": "摘要, 概述",
    },
    ACCEPTED: {
        "en": "accepted, approved, adopted, implemented, implementable, decided, agreed, ratified, "
        "final, active, in force, in effect, done, complete(d)",
        "fr": "accepté(e), approuvé(e), adopté(e), validé(e), implémenté(e), décidé(e), en vigueur",
        "de": "akzeptiert, angenommen, beschlossen, entschieden, genehmigt, umgesetzt, "
        "implementiert, gültig, aktiv",
        "es": "aceptad[oa], aprobad[oa], adoptad[oa], implementad[oa], decidid[oa], vigente",
        "pt": "aceit[oae], aprovad[oa], adotad[oa], em vigor",
        "ja": "承認済み, 承認(済), 承認され[たる], 採用(済み), 採択(済み), 受理(済み), 実装済(み), "
        "決定(済み), 受け入れ済み",
        "zh": "已接受, 接受, (已)采纳, (已)採納, 已采用, (已)批准, (已)通过, 已实[施现], 已决定",
    },
    PROPOSED: {
        "en": "proposed, pending, provisional, in review, under review, in discussion, "
        "under discussion",
        "fr": "proposé(e), en discussion",
        "de": "vorgeschlagen, Vorschlag, in Prüfung",
        "es": "propuest[oa], pendiente, en revisión",
        "pt": "propost[oa], pendente, em revisão",
        "ja": "提案中, 提案(済み), 検討中, 承認待ち, レビュー中",
        "zh": "提议中, (已)提议, 提議, 待定, 待批准, 讨论中",
    },
    ON_HOLD: {
        "en": "on hold",
        "fr": "en suspens, en attente",
        "de": "zurückgestellt, pausiert",
        "es": "en espera, en pausa",
        "pt": "em espera, em pausa",
        "ja": "保留(中)",
        "zh": "搁置, 已搁置, 暂缓",
    },
    REPLACED: {
        # adr-tools spelled it "superceded" for years.
        "en": "super[sc]e(e)ded, replaced",
        "fr": "remplacé(e), supplanté(e)",
        "de": "ersetzt, abgelöst",
        "es": "reemplazad[oa], sustituid[oa], superad[oa]",
        "pt": "substitu[íi]d[oa]",
        "ja": "置き換え済み, 置き換え(済), 置換(済み), 置換済, 置き換えられた",
        "zh": "已取代, (已)被[取替]代, 已替[代换], (已)被替换",
    },
    ENDED: {
        "en": "deprecated, rejected, declined, withdrawn, obsolete(d), retired, reverted, "
        "reversed, revoked, rescinded, abandoned, cancel(l)ed, overruled, overturned, overridden, "
        "expired, outdated, out of date, discontinued, suspended, archived, invalid(ated), "
        "rolled back, dropped, deferred, postponed",
        "fr": "déprécié(e), obsolète, rejeté(e), refusé(e), abandonné(e), retiré(e), annulé(e)",
        "de": "veraltet, abgelehnt, verworfen, zurückgezogen, überholt, ungültig, aufgehoben",
        "es": "obsolet[oa], rechazad[oa], retirad[oa], descartad[oa], deprecad[oa], revocad[oa]",
        "pt": "obsoleto, rejeitad[oa], descontinuad[oa], depreciad[oa], revogad[oa], recusad[oa]",
        "ja": "非推奨, 廃止(済み), 却下, 棄却, 撤回, 不採用, 取り下げ",
        "zh": "已弃用, 弃用, (已)废[弃止], (已)拒绝, (已)撤[回销], (已)否决, 已过时, (已)棄用",
    },
    DRAFT: {
        "en": "draft",
        "fr": "brouillon",
        "de": "Entwurf",
        "es": "borrador",
        "pt": "rascunho",
        "ja": "下書き, ドラフト",
        "zh": "草稿, 草案",
    },
    REPLACED_BY: {
        "en": "super[sc]e(e)ded by, replaced by, replaced with, obsoleted by",
        "fr": "remplac[ée](e) par, supplanté(e) par",
        "de": "ersetzt durch, ersetzt von, abgelöst durch, abgelöst von, überholt durch, "
        "durch … ersetzt, durch … abgelöst, von … abgelöst",
        "es": "reemplazad[oa] por, sustituid[oa] por, superad[oa] por",
        "pt": "substitu[íi]d[oa] por, substitu[íi]d[oa] pel[oa]",
        "ja": "… により置き換え(られた), … により置換, … によって置き換え(られた), "
        "… によって置換, … に置き換え(られた), … で置き換え(られた), … に置換, … により廃止",
        "zh": "已被 … 取代, (已)[被由] … [取替]代, (已)[被由] … 替换",
    },
    REPLACES: {
        "en": "super[sc]e(e)des, replaces, obsoletes",
        "fr": "remplace",
        "de": "ersetzt …, löst … ab",
        "es": "reemplaza( a), sustituye( a), reemplaza al, sustituye al",
        "pt": "substitui( a), substitui o",
        "ja": "… を置き換え(る), … を置換",
        "zh": "取代(了), 替代(了)",
    },
    AMENDED_BY: {
        "en": "amended by",
        "fr": "amendé(e) par, modifié(e) par",
        "de": "geändert durch, ergänzt durch",
        "es": "modificad[oa] por, enmendad[oa] por",
        "pt": "alterad[oa] por, alterad[oa] pel[oa]",
    },
    PARTLY: {
        "en": "partly, partial(ly), in part(s)",
        "fr": "partiellement, en partie",
        "de": "teilweise, in Teilen, zum Teil",
        "es": "parcialmente, en parte",
        "pt": "parcialmente, em parte",
        "ja": "一部, 部分的に",
        "zh": "部分",
    },
    SECTION: {
        "fr": "partie, uniquement, seulement, sauf",
        "de": "Abschnitt(e), Kapitel, nur, außer",
        "es": "sección, apartado, s[oó]lo, solamente, excepto",
        "pt": "se(c)ção, apenas, somente, exceto",
        "ja": "セクション, のみ",
        "zh": "章节, 第 [一二三四五六七八九十0-9] [章节節], 仅",
    },
    STILL: {
        "en": "still, remain(s), stay(s), continue(s)",
        "fr": "reste(nt)",
        "de": "bleibt, bleiben, weiterhin",
        "es": "sigue(n), permanece(n)",
        "pt": "continua(m)",
        "ja": "引き続き",
        "zh": "仍然",
    },
    IF: {
        "en": "if",
        "fr": "si, dès que",
        "de": "sobald, sofern",
        "es": "en cuanto",
        "pt": "assim que",
        "ja": "予定",
        "zh": "如果",
    },
    NONE: {
        "en": "none",
        "fr": "aucun(e)",
        "de": "kein(e), nein",
        "es": "ningun[oa]",
        "pt": "nenhum(a)",
        "ja": "なし",
    },
    NOT: {
        "en": "not",
        "fr": "non, pas",
        "de": "nicht",
        "pt": "não",
        "ja": "未, 不, ない, ません",
        "zh": "未, 不",
    },
    ON: {
        "en": "on",
        "fr": "le, depuis, par",
        "de": "am, seit, vo[nm], durch",
        "es": "el, desde, por",
        "pt": "em, pel[oa]",
        "zh": "于",
    },
    THIS_RECORD_IS: {
        "en": "this record is",
        "fr": "cette décision est, cette décision a été, cet(te) ADR est, cet(te) ADR a été",
        "de": "diese Entscheidung wurde, diese Entscheidung ist, diese[sr] ADR wurde",
        "es": "esta decisión fue, esta decisión ha sido, est[ea] ADR fue, est[ea] ADR ha sido",
        "pt": "esta decisão foi, est[ea] ADR foi",
        "ja": "この決定は, この ADR は",
        "zh": "本决策, 此决策",
    },
}
LANGUAGES = tuple(_TABLE[STATUS])

# Japanese and Chinese put no space between words.
_LETTER = "a-zA-ZÀ-ɏ"


def written(meaning: str, language: str) -> str:
    """The phrase to write, such as "ersetzt durch". The other record goes at its SLOT, or last."""
    first = _TABLE[meaning].get(language, meaning).partition(", ")[0]
    return re.sub(r"\(.*?\)|\[(.).*?\]", r"\1", first)


def phrases(meaning: str, language: str = "") -> list[str]:
    """Each as a regular expression."""
    rows = (row for name, row in _TABLE[meaning].items() if language in ("", name))
    return [_expression(phrase) for row in rows for phrase in row.split(", ")]


def _expression(phrase: str) -> str:
    gap = "[ _-]" if re.match(f"[{_LETTER}]", phrase.lstrip("([")) else " ?"
    return phrase.replace("(", "(?:").replace(")", ")?").replace(" ", gap)


def _longest(expression: str) -> int:
    return len(re.sub(r"\[.*?\]", "_", re.sub(r"\(\?:|\)|\?", "", expression)))


def whole_words(expression: str) -> str:
    inside_a_word = f"(?<=[{_LETTER}])[{_LETTER}]"
    return f"(?!{inside_a_word})(?:{expression})(?!{inside_a_word})"


@cache
def pattern(*meanings: str, language: str = "") -> str:
    """Matches any of their phrases that has no SLOT. Use it with `re.IGNORECASE`."""
    found = {one for meaning in meanings for one in phrases(meaning, language) if SLOT not in one}
    return whole_words("|".join(sorted(found, key=lambda one: (-_longest(one), one))) or "(?!)")


def meaning_of(text: str, *meanings: str) -> str:
    """The first of these that the whole text is a phrase of, or empty."""
    return next((one for one in meanings if re.fullmatch(pattern(one), text, re.I)), "")


def language_of(text: str, *meanings: str) -> str:
    """The first language that has the whole text as a phrase of one of these, or empty."""
    found = (
        language
        for language in LANGUAGES
        if re.fullmatch(pattern(*meanings, language=language), text, re.I)
    )
    return next(found, "")
