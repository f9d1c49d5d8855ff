"""Removing a licence or copyright notice from a comment, and keeping the rest."""

import re
from itertools import groupby

_NOTICE = (
    r"(?m)^[^\w\n©(@]*+(?:@?copyright\b(?! (?:is|notices?|headers?|lines?|years?)\b)|"
    r"©|\(c\) \d{4}|spdx-|"
    r"@licen[sc]e|licen[sc]e:|(?:the )?(?:mit|bsd|isc|apache) licen[sc]e)|copyright (?:\(c\)|©|\d)|"
    r"(?:licen[sc]ed|released|distributed) (?:under|to the)|permission is hereby|is free software|"
    r"source code (?:form )?is (?:governed|subject)|full copyright and licen|"
    r"in the hope that it will|should have received a copy|under section \d of gpl|"
    r"provided (?:by .{0,60})?\W{1,3}as is\b|redistribution and use|above copyright notice|"
    r"available under the(?: terms of|$| \S+ licen)|released into the public domain|"
    r"all rights reserved|unauthori[sz]ed copying|"
    r"unless required by applicable|see the licen[sc]e (?:for|file)"
)
_LEGAL = (
    r"(?i)copyright|©|\(c\) \d|licen[sc]|spdx-|rights reserved|warrant|permission (?:is|to|notice)|"
    r"redistribut|free software|liab(?:le|ility)|merchantab|\bas is\b[\"'”]|this software|"
    r"the software\b|following conditions|all copies|endorse or promote|written permission|"
    r"such damage|provided with the distribution|later version|this file is part of|"
    r"\bMPL\b|applicable law|\bNOTICE file|^\W*+(?:authors?|@author):? |franklin st|temple place|"
    r"general public|\bGPL\b|hope that it will|^\W*+contributed by|"
    r"available under the|public domain|unauthori[sz]ed copying|proprietary and confidential"
)
_SIGNS = (
    *("licen", "copyright", "©", "(c)", "is hereby", "warrant", "gpl"),
    *("public domain", "rights reserved", "ed copying"),
)
"""Every notice has one, and they are quicker to look for."""
_FIELD = r"\s*+(?:[\w ]{2,20}: ++\S++|https?://\S++)\s*+$"
_ONE_LINE = (
    r"(?i)[^\w©(]*+(?:@?copyright|©|\(c\)|spdx-|@licen[sc]e|licen[sc]e:|@?author|all rights)"
)


def without_licence(lines: list[str]) -> list[str]:
    """Line for line, with the notice blanked."""
    text = "\n".join(lines).lower()
    if not (any(sign in text for sign in _SIGNS) and re.search(_NOTICE, text)):
        return lines
    kept = []
    for _, group in groupby(lines, key=lambda line: bool(line.strip())):
        paragraph = list(group)
        legal = [at for at, line in enumerate(paragraph) if re.search(_LEGAL, line)]
        if legal:
            first, last = legal[0], legal[-1]
            while first and not _ends_notice(paragraph[first - 1], paragraph[first]):
                first -= 1
            while last + 1 < len(paragraph) and not _ends_notice(*paragraph[last : last + 2]):
                last += 1
            paragraph[first : last + 1] = [""] * (last + 1 - first)
        kept += ["" if re.match(_FIELD, line) else line for line in paragraph]
    return kept


def _ends_notice(line: str, following: str) -> bool:
    """Whether a sentence, or a notice of one line, ends between the two."""
    if line.rstrip().endswith((".", "。")) or re.match(_ONE_LINE, following):
        return True
    lacks_holder = line.rstrip()[-4:].isdigit() and len(following.split()) < 7
    return bool(re.match(_ONE_LINE, line)) and not (
        lacks_holder or re.search(r"\d{4}|@", following)
    )
