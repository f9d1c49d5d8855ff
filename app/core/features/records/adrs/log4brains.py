"""What log4brains calls a record, which is the only way that it recognises a successor."""

import posixpath

import yaml

from ....project import project_file
from ....system.errors import BadInput

_CONFIG = ".log4brains.yml"


def packages(root: str) -> dict[str, str]:
    """Each folder of records with its package's name. The project's own is first, with none."""
    try:
        config = yaml.load(project_file.read(root, _CONFIG).text or "", yaml.BaseLoader)["project"]
        listed = [config | {"name": ""}, *(config.get("packages") or ())]
        return {posixpath.normpath(one["adrFolder"]): str(one["name"]) for one in listed}
    except (BadInput, yaml.YAMLError, RecursionError, TypeError, KeyError):
        return {}


def slug(root: str, path: str) -> str:
    folder, name = posixpath.split(path)
    return posixpath.join(packages(root).get(folder, ""), posixpath.splitext(name)[0])
