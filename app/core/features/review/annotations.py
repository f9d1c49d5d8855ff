"""A review as the workflow commands from which GitHub Actions makes annotations."""

from collections.abc import Callable, Iterator

from ...system.text import printable, shorten
from ..search import hit_lines
from . import wording
from .findings import ChangeReview, Finding, Spot

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_MAX_TITLE = 200


def review_annotations(
    review: ChangeReview,
    from_top: Callable[[str], str] = str,
    most_behind: int | None = wording.MAX_BEHIND,
    *,
    is_strict: bool = False,
) -> Iterator[str]:
    """One for each entry, on the first changed lines that it is linked to."""
    if review.is_clean:
        return

    def annotation(level: str, spots: tuple[Spot, ...], title: str, message: str) -> str:
        fields: dict[str, object] = {}
        for spot in spots[:1]:
            path = from_top(review.hunks[spot.hunk].path)
            fields = {"file": path, "line": spot.first, "endLine": spot.last}
        fields["title"] = shorten(title, _MAX_TITLE)
        said = (
            f"{key}={printable(str(one)).translate(_IN_PROPERTY)}" for key, one in fields.items()
        )
        text = printable(message, multiline=True).translate(_IN_MESSAGE)
        return f"::{level} {','.join(said)}::{text}"

    def of(finding: Finding, level: str) -> str:
        hit = finding.hit
        parts = [
            hit_lines.head(hit, from_top(hit.path)),
            f"Why it is linked: {'; '.join(wording.links(finding, from_top))}",
            wording.state(finding),
            wording.reason(finding),
            wording.how_to_pass([finding]) * finding.blocks,
        ]
        return annotation(
            level, finding.spots, hit_lines.title(hit), "\n\n".join(filter(None, parts))
        )

    for finding in review.linked:
        yield of(finding, ("error" if is_strict else "warning") if finding.blocks else "notice")
    for finding in review.repeats:
        yield of(finding, "warning")
    for one in review.records:
        title = f"Record {wording.record_change(one)}: {hit_lines.title(one.hit)}"
        yield annotation(
            "notice", one.spots, title, hit_lines.head(one.hit, from_top(one.hit.path))
        )
    for finding in review.behind_removed[:most_behind]:
        yield of(finding, "notice")
