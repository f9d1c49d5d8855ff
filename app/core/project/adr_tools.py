"""The folders of decision records that adr-tools' and log4brains' config files name."""

_ADR_DIR = ".adr-dir"
CONFIG_FILES = (_ADR_DIR, ".log4brains.yml")


def folders_in(name: str, text: str) -> list[str]:
    """From the file's own folder. Raises ValueError."""
    if not text.strip():
        return []
    found = [text.strip().splitlines()[0]] if name == _ADR_DIR else _log4brains_folders(text)
    return [folder.strip().replace("\\", "/") for folder in found]


def _log4brains_folders(text: str) -> list[str]:
    import yaml

    try:
        project = yaml.load(text, yaml.BaseLoader)["project"]
        found = [one["adrFolder"] for one in (project, *(project.get("packages") or ()))]
    except (yaml.YAMLError, RecursionError):
        raise ValueError("it is not valid YAML") from None
    except (KeyError, TypeError, AttributeError):
        found = [None]
    if not all(isinstance(folder, str) for folder in found):
        raise ValueError("the project and each of its packages need an adrFolder")
    return found
