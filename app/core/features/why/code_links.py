"""Every kind of ground, for one file or some of its lines."""

from .comment_links import link_comments
from .commit_links import MAX_FOLLOWED, earlier_names, link_commits, link_edited, traced, version_of
from .linker import Linker
from .note_links import link_notes
from .source import Code


def link_code(linker: Linker, code: Code, budget: int = MAX_FOLLOWED) -> None:
    """What needs no history comes first, while git works on the blame."""
    linker.places.append((code.path, code.lines[0][0] if code.lines else 0))
    if repository := linker.repository(code.path):
        with linker.noting_failure(repository):
            repository.start_blame(version_of(repository, code), code.lines)
    linker.link_content(code)
    link_comments(linker, code)
    link_notes(linker, code)
    trace = traced(linker, code, budget)
    earlier = earlier_names(linker, code, trace) - {code.path}
    linker.link_file(code.path, earlier)
    if earlier:
        link_notes(linker, Code(code.path, b""), earlier)
    if trace:
        link_edited(linker, code.path, trace)
    link_commits(linker, code, trace)
