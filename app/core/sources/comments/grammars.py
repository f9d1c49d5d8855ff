"""For each language, its tree-sitter grammar and the nodes that define symbols.

These are tables and not queries: compiling a query takes longer than parsing a file, and running
one visits every node.
"""

import importlib
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from tree_sitter import Language

from .outline import EXTENSION, FUNCTION, TYPE, VALUE


class Definition(NamedTuple):
    """The kind of symbol that a type of node defines, and where its name is."""

    kind: str
    paths: list[list[str]]
    """The ways from the node to its names. A step is `field:` or the type of a child."""


class Grammar(NamedTuple):
    """A tree-sitter grammar, and the nodes that define symbols in it."""

    module: str
    definitions: Mapping[str, Definition]
    marks: bytes = rb"/[/*]"
    """Matches wherever a comment may start."""
    function: str = "language"


def _nodes(kind: str, nodes: str, paths: str = "name:") -> dict[str, Definition]:
    definition = Definition(kind, [path.split("/") for path in paths.split()])
    return dict.fromkeys(nodes.split(), definition)


_PYTHON = {
    **_nodes(FUNCTION, "function_definition"),
    **_nodes(TYPE, "class_definition"),
    **_nodes(VALUE, "assignment", "identifier pattern_list/identifier"),
}
_SCRIPT = {
    **_nodes(FUNCTION, "function_declaration generator_function_declaration method_definition"),
    **_nodes(FUNCTION, "function_signature method_signature abstract_method_signature"),
    **_nodes(FUNCTION, "pair", "property_identifier"),
    **_nodes(FUNCTION, "assignment_expression", "left:/property:"),
    **_nodes(TYPE, "class_declaration abstract_class_declaration interface_declaration"),
    **_nodes(TYPE, "type_alias_declaration enum_declaration internal_module"),
    **_nodes(VALUE, "variable_declarator public_field_definition property_signature"),
    **_nodes(VALUE, "field_definition", "property:"),
}
_GO = {
    **_nodes(FUNCTION, "function_declaration method_elem method_declaration"),
    **_nodes(TYPE, "type_spec type_alias"),
    **_nodes(VALUE, "field_declaration"),
    **_nodes(VALUE, "const_spec var_spec", "identifier"),
}
_RUST = {
    **_nodes(FUNCTION, "function_item function_signature_item macro_definition"),
    **_nodes(TYPE, "struct_item enum_item union_item trait_item type_item mod_item"),
    **_nodes(VALUE, "const_item static_item enum_variant field_declaration"),
    **_nodes(EXTENSION, "impl_item", "type:"),
}
_JAVA = {
    **_nodes(FUNCTION, "method_declaration constructor_declaration"),
    **_nodes(TYPE, "class_declaration interface_declaration enum_declaration record_declaration"),
    **_nodes(TYPE, "annotation_type_declaration"),
    **_nodes(VALUE, "enum_constant"),
    **_nodes(VALUE, "field_declaration constant_declaration", "declarator:/name:"),
}
_C = {
    **_nodes(FUNCTION, "function_definition", "declarator:"),
    **_nodes(FUNCTION, "preproc_function_def"),
    **_nodes(TYPE, "struct_specifier union_specifier enum_specifier class_specifier"),
    **_nodes(TYPE, "alias_declaration concept_definition"),
    **_nodes(TYPE, "type_definition", "declarator:"),
    **_nodes(VALUE, "preproc_def enumerator"),
    **_nodes(VALUE, "declaration field_declaration", "declarator:"),
}
_CSHARP = {
    **_nodes(FUNCTION, "method_declaration constructor_declaration local_function_statement"),
    **_nodes(TYPE, "class_declaration struct_declaration interface_declaration enum_declaration"),
    **_nodes(TYPE, "record_declaration delegate_declaration"),
    **_nodes(VALUE, "property_declaration event_declaration enum_member_declaration"),
    **_nodes(
        VALUE,
        "field_declaration event_field_declaration",
        "variable_declaration/variable_declarator/name:",
    ),
}
_RUBY = {
    **_nodes(FUNCTION, "method singleton_method"),
    **_nodes(TYPE, "class module"),
    **_nodes(VALUE, "assignment", "constant"),
}
_PHP = {
    **_nodes(FUNCTION, "function_definition method_declaration"),
    **_nodes(TYPE, "class_declaration interface_declaration trait_declaration enum_declaration"),
    **_nodes(VALUE, "enum_case"),
    **_nodes(VALUE, "const_declaration", "const_element/name"),
    **_nodes(VALUE, "property_declaration", "property_element/name:/name"),
}
_KOTLIN = {
    **_nodes(FUNCTION, "function_declaration"),
    **_nodes(TYPE, "class_declaration object_declaration"),
    **_nodes(TYPE, "type_alias", "type:"),
    **_nodes(VALUE, "property_declaration", "variable_declaration/identifier"),
    **_nodes(VALUE, "enum_entry", "identifier"),
}
_SWIFT = {
    **_nodes(FUNCTION, "function_declaration protocol_function_declaration", "simple_identifier"),
    **_nodes(FUNCTION, "init_declaration deinit_declaration", "init deinit"),
    **_nodes(TYPE, "class_declaration protocol_declaration"),
    **_nodes(TYPE, "typealias_declaration", "type_identifier"),
    **_nodes(
        VALUE, "property_declaration protocol_property_declaration", "pattern/simple_identifier"
    ),
    **_nodes(VALUE, "enum_entry", "simple_identifier"),
}
_SHELL = {**_nodes(FUNCTION, "function_definition"), **_nodes(VALUE, "variable_assignment")}

GRAMMARS = {
    "python": Grammar("tree_sitter_python", _PYTHON, rb"""#|\n[ \t]*[rRuU]?["']"""),
    "javascript": Grammar("tree_sitter_javascript", _SCRIPT),
    "typescript": Grammar("tree_sitter_typescript", _SCRIPT, function="language_typescript"),
    "tsx": Grammar("tree_sitter_typescript", _SCRIPT, function="language_tsx"),
    "go": Grammar("tree_sitter_go", _GO),
    "rust": Grammar("tree_sitter_rust", _RUST),
    "java": Grammar("tree_sitter_java", _JAVA),
    "c": Grammar("tree_sitter_c", _C),
    "cpp": Grammar("tree_sitter_cpp", _C),
    "csharp": Grammar("tree_sitter_c_sharp", _CSHARP),
    "ruby": Grammar("tree_sitter_ruby", _RUBY, rb"#|=begin"),
    "php": Grammar("tree_sitter_php", _PHP, rb"/[/*]|#", "language_php"),
    "kotlin": Grammar("tree_sitter_kotlin", _KOTLIN),
    "swift": Grammar("tree_sitter_swift", _SWIFT),
    "shell": Grammar("tree_sitter_bash", _SHELL, rb"#"),
}


@cache
def load(name: str) -> Language:
    grammar = GRAMMARS[name]
    return Language(getattr(importlib.import_module(grammar.module), grammar.function)())
