"""The decision records that a comment or a commit's message cites by number or slug."""

import posixpath

from ....model.entry import Hit
from ....project import layout


def nearest(found: list[Hit], path: str) -> list[Hit]:
    """Packages often number their records from 1, and their code means its own."""
    shared = [len(posixpath.commonprefix([h.path.split("/"), path.split("/")])) for h in found]
    return [hit for hit, depth in zip(found, shared, strict=True) if depth == max(shared)]


def spellings(hit: Hit) -> list[str]:
    """The common ways to cite a record, for finding the files that may."""
    from ....sources.adr.naming import number_of

    if (own := number_of(hit.path, hit.title)) is None:
        return []
    digits = {f"{own.number:0{width}}" for width in (1, 3, 4)}
    forms = {f"{own.prefix}-", f"{own.prefix.upper()}-", f"{own.prefix.upper()} ", "ADR-", "ADR"}
    return [layout.record_slug(hit.path), *sorted(form + one for form in forms for one in digits)]
