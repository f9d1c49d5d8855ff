"""pyproject.toml against what the product imports."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import SOURCE_ROOT

PROJECT = tomllib.loads((SOURCE_ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
RUNTIME = [Requirement(one) for one in (*PROJECT["dependencies"], *EXTRAS["embed"])]


def imported_modules():
    for path in [*SOURCE_ROOT.glob("app/**/*.py"), *SOURCE_ROOT.glob("widgets/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module
            elif isinstance(node, ast.Constant) and str(node.value).startswith("tree_sitter_"):
                yield node.value  # A grammar is imported by name, when a file needs it.
            elif isinstance(node, ast.Constant) and node.value == "wordllama":
                yield node.value  # Its files are found by its name.


def test_what_is_imported_is_declared_and_what_is_declared_is_imported():
    modules = {name.partition(".")[0] for name in imported_modules()}
    providers = packages_distributions()
    imported = {
        canonicalize_name(providers.get(module, [module])[0])
        for module in modules - sys.stdlib_module_names - {"ktw_tui"}
    }
    assert imported == {canonicalize_name(one.name) for one in RUNTIME}


def test_each_dependency_is_a_range_that_holds_its_tested_version():
    lines = (SOURCE_ROOT / "constraints.txt").read_text().splitlines()
    tested = {canonicalize_name(name): at for name, at in (line.split("==") for line in lines)}
    for one in (*RUNTIME, *map(Requirement, EXTRAS["dev"])):
        assert one.specifier.contains(tested[canonicalize_name(one.name)]), one
    assert all({bound.operator for bound in one.specifier} == {">=", "<"} for one in RUNTIME)
