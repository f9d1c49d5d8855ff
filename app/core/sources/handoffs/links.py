"""Which file a Markdown handoff's `supersedes` or `superseded_by` means."""

import posixpath
import re

from ...project.project import MARKDOWN_SUFFIXES

_LINK = re.compile(r"\]\(([^)]+)\)")
_REMARK = re.compile(r"\s+(?:\(|[—–-]\s).*|#.*")
_OWN_SCHEME = re.compile(r"^(?!https?:)[\w+.-]+://")


def candidates(written: str, holder: str) -> list[str]:
    """Paths from the root that it may be, likeliest first. None leads out of the root."""
    link = _LINK.search(written)
    name = _OWN_SCHEME.sub("", _REMARK.sub("", link[1] if link else written).strip("`[]\"' "))
    if not name or "://" in name:
        return []
    name += "" if name.lower().endswith(MARKDOWN_SUFFIXES) else ".md"
    parts = holder.split("/")
    bases = ["/".join(parts[:end]) for end in range(len(parts))]
    if name.startswith(".") or "/" not in name:
        bases.reverse()
    paths = (posixpath.normpath(posixpath.join(base, name.lstrip("/"))) for base in bases)
    found = [path for path in dict.fromkeys(paths) if not path.startswith("../") and path != holder]
    return sorted(found, key=lambda path: posixpath.dirname(path) != posixpath.dirname(holder))
