"""For each language, its tree-sitter grammar and the query that finds symbols and comments."""

import importlib
from functools import cache

from tree_sitter import Language, Query


def _named(kind: str, nodes: str) -> str:
    return "".join(f"({node} name: (_) @name) @{kind}\n" for node in nodes.split())


_PYTHON = f"""
{_named("function", "function_definition")}
{_named("type", "class_definition")}
(assignment left: [(identifier) @name (pattern_list (identifier) @name)]) @value
(comment) @comment
(expression_statement . (string) .) @comment
"""
_SCRIPT = f"""
{_named("function", "function_declaration generator_function_declaration method_definition")}
{_named("type", "class_declaration")}
(variable_declarator name: (identifier) @name value: (_)? @body) @value
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @function
(assignment_expression
    left: (member_expression property: (_) @name)
    right: [(arrow_function) (function_expression)]) @function
(comment) @comment
"""
_JAVASCRIPT = f"{_SCRIPT} (field_definition property: (_) @name value: (_)? @body) @value"
_TYPESCRIPT = f"""
{_SCRIPT}
{_named("function", "function_signature method_signature abstract_method_signature")}
{_named("type", "abstract_class_declaration interface_declaration type_alias_declaration")}
{_named("type", "enum_declaration internal_module")}
(public_field_definition name: (_) @name value: (_)? @body) @value
"""
_GO = f"""
{_named("function", "function_declaration method_elem")}
(method_declaration
    receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @function
{_named("type", "type_spec type_alias")}
{_named("value", "field_declaration")}
(const_spec (identifier) @name) @value
(var_spec (identifier) @name) @value
(comment) @comment
"""
_RUST = f"""
{_named("function", "function_item function_signature_item macro_definition")}
{_named("type", "struct_item enum_item union_item trait_item type_item")}
(mod_item name: (_) @name body: (_)) @type
{_named("value", "const_item static_item enum_variant field_declaration")}
(impl_item type: (_) @name) @extension
[(line_comment) (block_comment)] @comment
"""
_JAVA = f"""
{_named("function", "method_declaration constructor_declaration")}
{_named("type", "class_declaration interface_declaration enum_declaration record_declaration")}
{_named("type", "annotation_type_declaration")}
{_named("value", "enum_constant")}
(field_declaration declarator: (variable_declarator name: (_) @name)) @value
(constant_declaration declarator: (variable_declarator name: (_) @name)) @value
[(line_comment) (block_comment)] @comment
"""
_GRAMMARS = {
    "python": ("tree_sitter_python", "language", _PYTHON),
    "javascript": ("tree_sitter_javascript", "language", _JAVASCRIPT),
    "typescript": ("tree_sitter_typescript", "language_typescript", _TYPESCRIPT),
    "tsx": ("tree_sitter_typescript", "language_tsx", _TYPESCRIPT),
    "go": ("tree_sitter_go", "language", _GO),
    "rust": ("tree_sitter_rust", "language", _RUST),
    "java": ("tree_sitter_java", "language", _JAVA),
}


@cache
def grammar(name: str) -> tuple[Language, Query]:
    module, function, query = _GRAMMARS[name]
    language = Language(getattr(importlib.import_module(module), function)())
    return language, Query(language, query)
