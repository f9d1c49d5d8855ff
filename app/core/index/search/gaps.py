"""Hints about what a shallow or sparse clone, or a submodule, keeps from being searched."""

from collections.abc import Iterator

from ...project.listing import FileListing
from ...sources.comments.languages import has_comments
from ...sources.docs.formats import SUFFIXES
from ...system.git.clone import UNSHALLOW
from ...system.text import shorten


def gaps(listing: FileListing) -> Iterator[str]:
    """Each hint says how to fix it."""
    if listing.shallow_edge and listing.project.config.commits:
        yield f"older commits were not searched in this shallow clone; {UNSHALLOW}"
    if any(has_comments(one) or one.lower().endswith(SUFFIXES) for one in listing.outside_checkout):
        yield (
            "comments outside the sparse checkout, and documents there that are not fetched, were "
            "not searched; run `git sparse-checkout add FOLDER`"
        )
    if submodules := listing.submodules:
        named = shorten(", ".join(submodules), 100)
        yield f"submodules were not searched; run `ktw -C FOLDER find` for {named}"
