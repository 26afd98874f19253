"""Turns each of a bot's files into a function that modules.js can load, as the engine cannot load files.

A parser finds the imports and exports, and all else stays as it is, on its own line. Imported names are
getters of an object in a `with`, so they are live. A module is a generator that pauses before its first
statement, so its functions can be called in a circle of imports.
"""

import json
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from functools import cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

OURS = "__arena"  # the one name that the wrapper adds
DEFAULT = "__default"
ARGUMENTS = "__arguments"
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


@cache
def grammar() -> tuple[Parser, Query, Query]:
    language = Language(tree_sitter_javascript.language())
    return Parser(language), Query(language, ANYWHERE), Query(language, UNNUMBERED)


class Module:
    def __init__(self, source: str, is_module: bool = False) -> None:
        """Like Node, it takes a file for an ES module if it has syntax that only those have."""
        self._source = source.encode()
        self._root = grammar()[0].parse(self._source).root_node
        if self._root.has_error:
            self._source = _respelt(self._source, self._root)
            self._root = grammar()[0].parse(self._source).root_node
        self._line_ends = [found.start() for found in re.finditer(b"\n", self._source)]
        self.may_be_broken = self._root.has_error
        self._is_module = is_module
        self._waits = False
        self._edits: list[tuple[int, int, str]] = []
        self._links: list[str] = []  # each is JavaScript for one statement that names another file
        self._exports: list[str] = []
        self._has_imports = False
        if any(word in self._source for word in (b"import", b"await", b"async")):
            self._look_within()  # first, as its brackets close before an export's semicolon
        if not self.may_be_broken:
            self._number_lines()
        for statement in self._root.named_children:
            if statement.type == "import_statement":
                self._import(statement)
            elif statement.type == "export_statement":
                self._export(statement)

    def unread_line(self) -> int | None:
        """Where the parser could not follow a module, if that is where an import or export could be."""
        waiting = [self._root] if self._is_module else []
        while waiting:
            node = waiting.pop()
            if node.is_error or node.is_missing:
                return bisect(self._line_ends, node.start_byte - 1) + 1
            waiting += [child for child in node.children if child.has_error and child.type not in BODIES]
        return None

    def as_function(self, is_main: bool) -> str:
        """The main file also hands over all that it declares, as its bot may not be exported."""
        declared = _object_of(self._root) if is_main else "{}"
        edits = [*self._edits, *(self._bundles() if is_main else ())]
        tuned = f"{OURS}.tuned = {{ {', '.join(_made_with_arguments(self._root))} }};" if is_main else ""
        body = f"{self._edited(edits)}\n; {tuned} return {declared}"
        parameters = f"exports, require, module, __filename, __dirname, {OURS}"
        if not self._is_module:
            return f"({{ run: function ({parameters}) {{ {body} }} }})"
        start = f'"use strict"; {OURS}.offer({{ __proto__: null, {", ".join(self._exports)} }}); yield;'
        generator = f"({'async' if self._waits else ''} function* () {{ {start} {body} }})()"
        scope = f"with ({OURS}.imports) " if self._has_imports else ""
        facts = f"links: [{', '.join(self._links)}], waits: {json.dumps(self._waits)}"
        return f"({{ {facts}, start({parameters}) {{ {scope}return {generator} }} }})"

    def _edited(self, edits: list[tuple[int, int, str]]) -> str:
        parts = []
        done = 0
        for start, stop, text in sorted(edits, key=lambda edit: edit[:2]):
            parts += [self._source[done:start], text.encode(), b"\n" * self._source.count(b"\n", start, stop)]
            done = max(done, stop)
        return b"".join([*parts, self._source[done:]]).decode()

    def _replace(self, node: Node, text: str) -> None:
        self._edits.append((node.start_byte, node.end_byte, text))

    def _insert(self, place: int, text: str) -> None:
        self._edits.append((place, place, text))

    def _link(self, statement: Node, **lists: list[str]) -> None:
        source = statement.child_by_field_name("source")
        line = bisect(self._line_ends, statement.start_byte - 1) + 1
        parts = (f"{key}: [{', '.join(values)}]" for key, values in lists.items())
        self._links.append(f"{{ from: {_quoted(source)}, line: {line}, {', '.join(parts)} }}")
        self._replace(statement, ";")
        self._is_module = True

    def _import(self, statement: Node) -> None:
        """Each pair has our name, and then theirs, or null for the whole module."""
        pairs = []
        for part in (part for clause in _parts(statement, "import_clause") for part in clause.named_children):
            if part.type == "identifier":
                pairs.append(f'[{_quoted(part)}, "default"]')
            elif part.type == "namespace_import":
                pairs.append(f"[{_quoted(_words(part)[-1])}, null]")
            pairs += map(_pair, _parts(part, "import_specifier"))
        self._has_imports |= bool(pairs)
        self._link(statement, imports=pairs)

    def _export(self, statement: Node) -> None:
        self._is_module = True
        listed = [
            each for part in _parts(statement, "export_clause") for each in _parts(part, "export_specifier")
        ]
        inner = statement.child_by_field_name("declaration") or statement.child_by_field_name("value")
        if statement.child_by_field_name("source"):
            whole = [f"[{_quoted(_words(part)[-1])}, null]" for part in _parts(statement, "namespace_export")]
            everything = ["true"] if _parts(statement, "*") else []
            self._link(statement, passes=[*map(_pair, listed), *whole], passes_all=everything)
        elif inner is None:
            for words in map(_words, listed):  # of `a`, or `a as b`
                self._offer(_quoted(words[-1]), _text(words[0]))
            self._replace(statement, ";")
        elif _parts(statement, "default"):
            self._export_default(statement, inner)
        else:
            self._edits.append((statement.start_byte, inner.start_byte, ";"))
            for name in _bound_by(inner):
                self._offer(json.dumps(name), name)

    def _export_default(self, statement: Node, inner: Node) -> None:
        name = next(_bound_by(inner), DEFAULT) if inner.type.endswith("declaration") else DEFAULT
        self._offer('"default"', name)
        parameters = inner.child_by_field_name("parameters")
        start = ";"
        if name == DEFAULT and parameters and inner.type in ("function_expression", "generator_function"):
            self._insert(parameters.start_byte, f" {DEFAULT}")  # to be hoisted
        elif name == DEFAULT:
            start = f";const {DEFAULT} = "
            self._insert(inner.end_byte, ";")
        self._edits.append((statement.start_byte, inner.start_byte, start))

    def _offer(self, public: str, own: str) -> None:
        self._exports.append(f"[{public}]: () => {own}")

    def _look_within(self) -> None:
        found = QueryCursor(grammar()[1]).captures(self._root)
        for node in found.get("load", ()):
            self._replace(node, f"{OURS}.load")
        for node in (node for node in found.get("meta", ()) if _text(node).startswith("import")):
            self._replace(node, f"{OURS}.meta")
            self._is_module = True
        self._waits = any(map(_is_outside_functions, found.get("wait", ())))
        self._is_module |= self._waits
        for function in sorted(found.get("async", ()), key=lambda node: -node.start_byte):
            if not (function.has_error or _parts(function, "*")):
                self._watch(function)

    def _number_lines(self) -> None:
        """With a statement that does nothing, and that the engine notes the line of."""
        for statement in QueryCursor(grammar()[2]).captures(self._root).get("statement", ()):
            if statement.parent and statement.parent.type in ("program", "statement_block"):
                self._insert(statement.start_byte, ";0;")

    def _watch(self, function: Node) -> None:
        """So that an error in it is not lost. Its parameters and body become an arrow, which it calls."""
        [word] = _parts(function, "async")
        start = f"{{ return {OURS}.watched((async "
        if function.type == "arrow_function":
            self._replace(word, f"(...{ARGUMENTS}) => {start}")
        else:
            parameters = function.children_by_field_name("parameters")[0]
            self._replace(word, ";" if _follows_a_field(function, word) else "")
            self._replace(parameters.children[0], f"(...{ARGUMENTS}) {start}(")
            self._insert(parameters.end_byte, " =>")
        self._insert(function.end_byte, f")(...{ARGUMENTS})) }}")

    def _bundles(self) -> Iterator[tuple[int, int, str]]:
        """A bundler wraps everything in a function that is called at once, and drops the exports."""
        for statement in _parts(self._root, "expression_statement"):
            body = _body_of_call(statement)
            if body is None:
                continue
            last = _words(body)[-2]
            if last.type == "expression_statement" and _words(last)[0].type == "call_expression":
                yield last.start_byte, last.start_byte, f";{OURS}.bundled.result = "  # of a CommonJS entry
            end = body.end_byte - 1
            yield end, end, f";Object.assign({OURS}.bundled.unused, {{ {', '.join(_unused_in(body))} }});"
            yield end, end, f"Object.assign({OURS}.bundled.all, {_object_of(body)});"


def _respelt(source: bytes, root: Node) -> bytes:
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


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def _quoted(node: Node | None) -> str:
    """A name or a string, as a string in JavaScript."""
    if node and node.type == "string":
        return _text(node).replace("\\\n", "")
    return json.dumps(_text(node))


def _parts(node: Node, kind: str) -> list[Node]:
    return [child for child in node.children if child.type == kind]


def _words(node: Node) -> list[Node]:
    return [child for child in node.children if child.type != "comment"]


def _pair(specifier: Node) -> str:
    """From `a`, or `a as b`."""
    words = _words(specifier)
    return f"[{_quoted(words[-1])}, {_quoted(words[0])}]"


def _bound_by(node: Node) -> Iterator[str]:
    if node.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield _text(node)
    elif node.type in BINDS:
        field = BINDS[node.type]
        for child in node.children_by_field_name(field) if field else node.named_children:
            yield from _bound_by(child)


def _object_of(block: Node) -> str:
    """JavaScript for an object of all that it declares."""
    return f"{{ {', '.join(name for statement in block.named_children for name in _bound_by(statement))} }}"


def _made_with_arguments(block: Node) -> Iterator[str]:
    """As an object's properties, the variables that it sets as in `const bot = new Bot(4)`."""
    for part in (part for statement in block.named_children for part in statement.named_children):
        if part.type not in ("variable_declarator", "assignment_expression"):
            continue
        name, value = _text(part.named_children[0]), part.named_children[-1]
        given = value.type == "new_expression" and value.child_by_field_name("arguments")
        if given and given.named_child_count and re.fullmatch(r"(globalThis\.)?[\w$]+", name):
            yield f"{json.dumps(name)}: {name}"


def _unused_in(block: Node) -> Iterator[str]:
    """The names that it declares, and that no other declaration or statement mentions."""
    parts = [
        part
        for statement in block.named_children
        for part in _parts(statement, "variable_declarator") or [statement]
    ]
    mentions = Counter(name for part in parts for name in set(_names_in(part)))
    return (name for part in parts for name in _bound_by(part) if mentions[name] == 1)


def _names_in(node: Node) -> Iterator[str]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if node.type == "identifier" or node.type.startswith("shorthand_property_identifier"):
            yield _text(node)
        waiting += node.named_children


def _follows_a_field(function: Node, word: Node) -> bool:
    """Then a name like `[key]` would be taken for more of that field."""
    return bool(function.parent and function.parent.type == "class_body" and function.children[0] == word)


def _is_outside_functions(node: Node) -> bool:
    while node.parent and node.type not in FUNCTIONS:
        node = node.parent
    return node.type not in FUNCTIONS


def _body_of_call(statement: Node) -> Node | None:
    """Of `(() => { ... })()`, however its brackets lie."""
    node: Node | None = statement
    while node and node.type not in FUNCTIONS:
        wraps = node.type in ("expression_statement", "parenthesized_expression", "unary_expression")
        inner = (child for child in node.named_children if wraps and child.type != "comment")
        node = node.child_by_field_name("function") if node.type == "call_expression" else next(inner, None)
    body = node and node.child_by_field_name("body")
    return body if body and body.type == "statement_block" else None
