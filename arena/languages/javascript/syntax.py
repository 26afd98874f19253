"""Parses JavaScript, and says what its parts declare and mention."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

FUNCTIONS = {
    *("function_declaration", "function_expression", "generator_function_declaration", "generator_function"),
    *("arrow_function", "method_definition"),
}
# By each kind of node in a declaration, the field with the names that it binds. None stands for all children.
BINDS = {
    "lexical_declaration": None,
    "variable_declaration": None,
    "object_pattern": None,
    "array_pattern": None,
    "rest_pattern": None,
    "variable_declarator": "name",
    "class_declaration": "name",
    "function_declaration": "name",
    "generator_function_declaration": "name",
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}
BODIES = ("statement_block", "class_body")
RESERVED = frozenset(
    b"""await break case catch class const continue debugger delete do else export extends false finally for
    function if import in instanceof new null return super switch this throw true try typeof var void while
    with yield""".split()
)
ANYWHERE = """
    (call_expression function: (import) @load)
    (meta_property) @meta
    (await_expression) @wait
    (for_in_statement "await") @wait
    ((identifier) @wait (#eq? @wait "await")) ; as the parser takes it for in `await (work)()`
    [
        (function_declaration "async") (function_expression "async")
        (arrow_function "async") (method_definition "async")
    ] @async
"""
# The engine notes the line only at some statements. It would give an error in one of these an earlier line.
UNNUMBERED = """[
    (lexical_declaration) (variable_declaration) (return_statement) (if_statement) (switch_statement)
    (for_statement) (for_in_statement) (while_statement)
] @statement"""


CALLED = "(call_expression function: (identifier) @name)"
COMMON_JS_NAMES = r"\b(require|module|exports|__dirname|__filename)\b"
COMMON_JS = '((identifier) @name (#any-of? @name "require" "module" "exports" "__dirname" "__filename"))'


@cache
def _language() -> Language:
    return Language(tree_sitter_javascript.language())


@cache
def _query(text: str) -> Query:
    return Query(_language(), text)


def parsed(source: bytes) -> Node:
    return Parser(_language()).parse(source).root_node


def captured(query: str, root: Node) -> dict[str, list[Node]]:
    return defaultdict(list, QueryCursor(_query(query)).captures(root))


def is_only_tried(name: Node) -> bool:
    """As in `typeof module`, or within `try`."""
    node = name.parent
    if node and node.type == "unary_expression" and parts_of(node, "typeof"):
        return True
    while node and node.type != "try_statement":
        node = node.parent
    return node is not None


def respelt(source: bytes, root: Node) -> bytes:
    """Two things that Node takes and the parser does not, in another spelling that means the same."""

    def is_code(found: re.Match[bytes]) -> bool:
        word = root.descendant_for_byte_range(*found.span(1))
        return bool(word and word.type in ("identifier", "import", "export"))

    def with_quotes(word: re.Match[bytes]) -> bytes:
        return b'"%s"' % word[0] if word[0] in RESERVED else word[0]

    def mended(found: re.Match[bytes]) -> bytes:
        if not is_code(found):
            return found[0]
        if found[1] == b"assert":  # which Node 20 has for `with`
            follows_a_name = (
                source[max(found.start() - 20, 0) : found.start()].rstrip().endswith((b"'", b'"'))
            )
            return b"with" + found[2] if follows_a_name else found[0]
        return found[1] + re.sub(rb""""[^"]*"|'[^']*'|[\w$]+""", with_quotes, found[2])  # as in `c as catch`

    return re.sub(rb"\b(assert|import|export)\b(\s*+(?:[\w$]++\s*+,\s*+)?{[^{}]*+})", mended, source)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def quoted(node: Node | None) -> str:
    """A name or a string, as a string in JavaScript."""
    if node and node.type == "string":
        return text_of(node).replace("\\\n", "")
    return json.dumps(text_of(node))


def parts_of(node: Node, kind: str) -> list[Node]:
    return [child for child in node.children if child.type == kind]


def words_of(node: Node) -> list[Node]:
    return [child for child in node.children if child.type != "comment"]


def pair_of(specifier: Node) -> str:
    """From `a`, or `a as b`."""
    words = words_of(specifier)
    return f"[{quoted(words[-1])}, {quoted(words[0])}]"


def bound_by(node: Node) -> Iterator[str]:
    if node.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield text_of(node)
    elif node.type in BINDS:
        field = BINDS[node.type]
        for child in node.children_by_field_name(field) if field else node.named_children:
            yield from bound_by(child)


def object_of(block: Node) -> str:
    """JavaScript for an object of all that it declares."""
    return f"{{ {', '.join(name for statement in block.named_children for name in bound_by(statement))} }}"


def made_with_arguments(block: Node) -> Iterator[str]:
    """As an object's properties, the variables that it sets as in `const bot = new Bot(4)`."""
    for part in (part for statement in block.named_children for part in statement.named_children):
        if part.type not in ("variable_declarator", "assignment_expression"):
            continue
        name, value = text_of(part.named_children[0]), part.named_children[-1]
        given = value.type == "new_expression" and value.child_by_field_name("arguments")
        if given and given.named_child_count and re.fullmatch(r"(globalThis\.)?[\w$]+", name):
            yield f"{json.dumps(name)}: {name}"


def unused_in(block: Node) -> Iterator[str]:
    """The names that it declares, and that no other declaration or statement mentions."""
    parts = [
        part
        for statement in block.named_children
        for part in parts_of(statement, "variable_declarator") or [statement]
    ]
    mentions = Counter(name for part in parts for name in set(_names_in(part)))
    return (name for part in parts for name in bound_by(part) if mentions[name] == 1)


def _names_in(node: Node) -> Iterator[str]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if node.type == "identifier" or node.type.startswith("shorthand_property_identifier"):
            yield text_of(node)
        waiting += node.named_children


def follows_a_field(function: Node, word: Node) -> bool:
    """Then a name like `[key]` would be taken for more of that field."""
    return bool(function.parent and function.parent.type == "class_body" and function.children[0] == word)


def is_outside_functions(node: Node) -> bool:
    while node.parent and node.type not in FUNCTIONS:
        node = node.parent
    return node.type not in FUNCTIONS


def body_of_call(statement: Node) -> Node | None:
    """Of `(() => { ... })()`, however its brackets lie."""
    node: Node | None = statement
    while node and node.type not in FUNCTIONS:
        wraps = node.type in ("expression_statement", "parenthesized_expression", "unary_expression")
        inner = (child for child in node.named_children if wraps and child.type != "comment")
        node = node.child_by_field_name("function") if node.type == "call_expression" else next(inner, None)
    body = node and node.child_by_field_name("body")
    return body if body and body.type == "statement_block" else None
