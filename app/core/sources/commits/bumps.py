"""Detecting version bumps and other routine commits by bots."""

import re

_ROUTINE_BOT = re.compile(
    r"dependabot|\brenovate(?:bot)?\b|greenkeeper|snyk.?bot|semantic-release|scala.?steward"
    r"|pre-commit.ci|release-please|pyup|depfu|autoroll|imgbot|allcontributors|weblate",
    re.I,
)
_BOT = re.compile(r"(?<![a-z])(?:ro)?bot(?![a-z])|github.?actions|jenkins@|gitlab.ci", re.I)
_BOT_BRANCH = re.compile(
    r"[ /'](?:(?:dependabot|renovate|greenkeeper|depfu)/|snyk-(?:fix|upgrade)-|pyup-"
    r"|pre-commit-ci-update|release-please--|changeset-release/)"
)
_VERSION = r"v?\d+(?:\.\d+)+\S*"
_BUMP = re.compile(
    r"\w+\(deps[\w-]*\)!?:|\w+\(release\):|\S+\.lock: "
    r"|(?:[\w-]+(?:\([^)]*\))?!?: *|\[[^\]]*\] *|\W+)*+"
    r"(?:bump(?:s|ed)?\b|v?\d+\.\d|lock ?file|(?:pre-commit )?autoupdate|security upgrade"
    r"|(?:prepare )?(?:release|publish|version)(?: packages|$|\b.*\d\.\d| v?\d)"
    r"|(?:update|upgrade|pin|roll)d?\b.*(?:dependenc|digest|requirement|changelog|\bv\d"
    rf"|[.-]lock\b|\block ?file| from \S*\d\S* to \S*\d|[ @=]{_VERSION}(?: [(\[].*)?$))",
    re.I,
)
_BOT_TEXT = re.compile(
    r"Bumps (?:\[|the \S+ group|\S+ from )|Updates the requirements on \["
    r"|This [PM]R contains the following updates"
)
_BOT_TRAILER = re.compile(r"^(?:signed-off|co-authored)-by:(.*)", re.I | re.M)
_VERSION_ALONE = re.compile(
    r"(?:\w+(?:\(\w+\))?: |\[[\w-]+\] )?(?:(?:bump|prepare|release|publish|version|to) )*"
    rf"(?:[\w-]{{1,40}}[-@])?{_VERSION}(?: \[[\w ]+\])?",
    re.I,
)


def is_bump(name: str, email: str, title: str, body: str, message: str, *, is_merge: bool) -> bool:
    """`body` is the first line of prose after the title, or empty.

    A coding agent is a bot too, and whoever squashes a bot's branch may become its author.
    """
    if _ROUTINE_BOT.search(f"{name} {email.partition('@')[0]}"):
        return True
    if is_merge and _BOT_BRANCH.search(message.partition("\n")[0]):
        return True
    if not body and _VERSION_ALONE.fullmatch(title):
        return True
    return bool(_BUMP.match(title)) and bool(
        _BOT.search(f"{name} {email}")
        or _BOT_TEXT.match(body)
        or (not body and _ROUTINE_BOT.search(" ".join(_BOT_TRAILER.findall(message))))
    )
