"""Rules for the source that no linter holds."""

import ast
from collections import defaultdict

from tests.support import SOURCE_ROOT

MODULES = {
    str(path.relative_to(SOURCE_ROOT)): ast.parse(path.read_text())
    for folder in ("app", "widgets", "styles")
    for path in sorted((SOURCE_ROOT / folder).rglob("*.py"))
}
CLASSES = [
    (path, node)
    for path, module in MODULES.items()
    for node in module.body
    if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
]


def test_every_module_and_public_class_says_what_it_is():
    assert len(MODULES) > 100
    silent = [path for path, module in MODULES.items() if not ast.get_docstring(module)]
    silent += [f"{path}: {node.name}" for path, node in CLASSES if not ast.get_docstring(node)]
    assert silent == []


def test_no_two_public_classes_share_a_name():
    places = defaultdict(list)
    for path, node in CLASSES:
        places[node.name].append(path)
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
