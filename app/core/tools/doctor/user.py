"""Checks of each table of the user's config, and of the model that it selects."""

import os
from collections.abc import Callable

from ...features.models import choosing
from ...features.models.providers import is_agent
from ...features.profiles.settings import UserTable
from ...llm.vendors import host_of
from ...project.config_files import read_tables, user_config_path
from ...project.config_tables import read_table
from ...system.errors import BadInput
from ...system.text import counted
from .findings import Diagnosis


def profiles_table() -> UserTable:
    return read_table(user_config_path(), "profiles", UserTable)


def model_table() -> choosing.ModelSettings:
    return read_table(user_config_path(), "model", choosing.ModelSettings)


def config() -> Diagnosis:
    read_tables(path := user_config_path())
    return Diagnosis(
        "ok", path if os.path.exists(path) else f"no file at {path}, so the defaults apply"
    )


def table(name: str, read: Callable[[], object]) -> Diagnosis:
    """`read` raises if the table is invalid."""
    try:
        written = read_tables(user_config_path()).get(name)
    except BadInput:
        return Diagnosis("skipped", "your config cannot be read")
    read()
    size = len(written) if isinstance(written, dict) else 0
    return Diagnosis("ok", counted(size, "setting") if size else "not set, so the defaults apply")


def model() -> Diagnosis:
    """Check which model would be chosen, without sending it anything."""
    try:
        settings = model_table()
    except BadInput:
        return Diagnosis("skipped", "your config cannot be read")
    try:
        choice = choosing.choose(settings, os.environ)
    except BadInput as error:
        if settings.model_fields_set - {"timeout"}:
            raise
        return Diagnosis(
            "missing", "no model; only handoff extraction and the memory eval need one", str(error)
        )
    name = ":".join(filter(None, [choice.provider, choice.name]))
    if is_agent(choice.provider):
        return Diagnosis("ok", f"{name}, with its own login, which is not checked")
    key = f"{choice.key_env} is set" if choice.key else "no key is sent to it"
    host = host_of(choice.base_url)
    if choice.base_url and not host:
        cure = f"write base_url or {choice.provider.upper()}_BASE_URL as http(s)://HOST/PATH"
        return Diagnosis("broken", "the base URL names no host", cure)
    return Diagnosis("ok", f"{name}{f' at {host}' if host else ''}; {key}")
