"""Whether an agent that is started here will really run ktw's hooks."""

import os
import shutil

from ...agents.agent import Agent
from ...agents.hook_config import NOT_INSTALLED
from ...features.hooks.refreshing import OFF_VARIABLE, is_off
from ...features.hooks.table import hooks_folder, nearest_with
from ...index.workspace import Workspace
from ...system import git
from .findings import Diagnosis


def hooks(agent: Agent, workspace: Workspace) -> Diagnosis:
    assert agent.hook_config
    root = workspace.project.root
    if not agent.is_used_in(root):
        return Diagnosis("skipped", f"{agent.title} is not used here")
    folder = os.path.normpath(os.path.join(root, workspace.path_from_root(".")))
    obstacle = agent.hook_config.obstacle(root, folder, agent.home_in(os.environ))
    if obstacle == NOT_INSTALLED:
        return Diagnosis("missing", f"not installed for {agent.title}", NOT_INSTALLED.cure)
    if is_off():
        return Diagnosis("warning", f"silent, since {OFF_VARIABLE} is off", f"unset {OFF_VARIABLE}")
    if not shutil.which("ktw"):
        return Diagnosis("warning", "will not run: ktw is not on PATH", "add its folder to PATH")
    if obstacle:
        found = f"{agent.title} will not run them: {obstacle.cause}"
        return Diagnosis("warning", found, obstacle.cure)
    if not nearest_with(root):
        return Diagnosis("warning", "silent outside git and Keep the Why", "run `git init`")
    cache = next(filter(os.path.exists, git.ancestors(hooks_folder())))
    if not (os.path.isdir(cache) and os.access(cache, os.W_OK)):
        cure = "make it a writable folder, or set XDG_CACHE_HOME"
        return Diagnosis("warning", f"silent, since they cannot write to {cache}", cure)
    return Diagnosis("ok", f"{agent.title} will run them when it is started in this folder")
