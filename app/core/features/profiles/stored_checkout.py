"""What is stored about a topic's checkout. The field names are part of the stored format."""

from .profile import FrozenModel


class WorktreeRemoval(FrozenModel):
    """Stored before a worktree is moved away, so that the next process can end the removal."""

    folder: str
    """Where it is moved to. Whatever git does not have stays there."""
    commit: str
    """Has all its files that are not ignored."""
    tip: str
    """Of its branch, which is deleted only while it points here."""
    refs: tuple[str, ...] = ()
    is_merged: bool = False


class OwnWorktree(FrozenModel):
    """A worktree that ktw made. It is stored before it is made."""

    path: str
    """Where it was made."""
    branch: str
    target: str
    """The branch that it was made from, and is merged into. Empty for a detached HEAD."""
    token: str
    """Also written into git's folder for it, which tells it from a later one in its place."""
    is_ready: bool = False
    """Its files are copied, and its set-up command has succeeded."""
    removal: WorktreeRemoval | None = None


class Checkout(FrozenModel):
    """The checkout that a topic works in."""

    git_folder: str = ""
    """Git's folder for a linked worktree, which follows a move. Empty for the main checkout."""
    base: str = ""
    """The commit that was checked out when the topic came here."""
    own: OwnWorktree | None = None
