"""Where the user's cache folders are."""

import os


def cache_base() -> str:
    # Not platformdirs: importing it would add a fifth to every `ktw find`.
    base = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(base):
        base = os.path.expanduser("~/.cache")
    return os.path.join(base, "keep-the-why")


def cache_folder(project_folder: str) -> str:
    import hashlib  # A hook starts without it.

    return os.path.join(cache_base(), hashlib.sha256(os.fsencode(project_folder)).hexdigest())
