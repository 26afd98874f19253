"""Turns each of a bot's files into a function that modules.js can load, as the engine cannot load files.

A parser finds the imports and exports, and all else stays as it is, on its own line. Imported names are
getters of an object in a `with`, so they are live. A module is a generator that pauses before its first
statement, so its functions can be called in a circle of imports.
"""

import json
import re
from bisect import bisect
from collections.abc import Iterator

from tree_sitter import Node

from arena.languages.javascript.syntax import (
    ANYWHERE,
    BODIES,
    CALLED,
    COMMON_JS,
    COMMON_JS_NAMES,
    UNNUMBERED,
    body_of_call,
    bound_by,
    captured,
    follows_a_field,
    is_only_tried,
    is_outside_functions,
    made_with_arguments,
    object_of,
    pair_of,
    parsed,
    parts_of,
    quoted,
    respelt,
    text_of,
    unused_in,
    words_of,
)

OURS = "__arena"  # the one name that the wrapper adds
DEFAULT = "__default"
ARGUMENTS = "__arguments"


class Module:
    def __init__(self, source: str, is_main: bool, is_module: bool = False, by_package: bool = False) -> None:
        """Like Node, it takes a file for an ES module if its syntax or its package says so.

        One that Node could not run without `require` or `module` has them all the same.
        """
        self._source = source.encode()
        self._root = parsed(self._source)
        if self._root.has_error:
            self._source = respelt(self._source, self._root)
            self._root = parsed(self._source)
        self._line_ends = [found.start() for found in re.finditer(b"\n", self._source)]
        self.may_be_broken = self._root.has_error
        self._is_main = is_main
        used = captured(COMMON_JS, self._root)["name"] if re.search(COMMON_JS_NAMES, source) else []
        hands_over_its_bot = is_main and "module.exports" in source
        self._needs_common_js = hands_over_its_bot or (bool(used) and not any(map(is_only_tried, used)))
        self._is_module = is_module or (by_package and not self._needs_common_js)
        if used:  # which a script is given, and so cannot declare again
            lexical = (
                name for part in parts_of(self._root, "lexical_declaration") for name in bound_by(part)
            )
            self._is_module |= any(re.fullmatch(COMMON_JS_NAMES, name) for name in lexical)
        self._waits = False
        self._edits: list[tuple[int, int, str]] = []
        self._links: list[str] = []  # each is JavaScript for one statement that names another file
        self._exports: list[str] = []
        self._imported: set[str] = set()
        if any(word in self._source for word in (b"import", b"await", b"async")):
            self._look_within()  # first, as its brackets close before an export's semicolon
        if not self.may_be_broken:
            self._number_lines()
        for statement in self._root.named_children:
            if statement.type == "import_statement":
                self._import(statement)
            elif statement.type == "export_statement":
                self._export(statement)
        for name in captured(CALLED, self._root)["name"] if self._imported else ():
            if text_of(name) in self._imported:  # or the `with` would make its object the call's `this`
                self._replace(name, f"{OURS}.plain({text_of(name)})")

    def unread_line(self) -> int | None:
        """Where the parser could not follow a module, if that is where an import or export could be."""
        waiting = [self._root] if self._is_module else []
        while waiting:
            node = waiting.pop()
            if node.is_error or node.is_missing:
                return bisect(self._line_ends, node.start_byte - 1) + 1
            waiting += [child for child in node.children if child.has_error and child.type not in BODIES]
        return None

    def as_function(self) -> str:
        """The main file also hands over all that it declares, as its bot may not be exported."""
        is_main = self._is_main
        declared = object_of(self._root) if is_main else "{}"
        edits = [*self._edits, *(self._bundles() if is_main else ())]
        tuned = f"{OURS}.tuned = {{ {', '.join(made_with_arguments(self._root))} }};" if is_main else ""
        body = f"{self._edited(edits)}\n; {tuned} return {declared}"
        parameters = f"exports, require, module, __filename, __dirname, {OURS}"
        if not self._is_module:
            return f"({{ run: function ({parameters}) {{ {body} }} }})"
        if not self._needs_common_js:
            parameters = f"...[, , , , , {OURS}]"
        start = f'"use strict"; {OURS}.offer({{ __proto__: null, {", ".join(self._exports)} }}); yield;'
        generator = f"({'async' if self._waits else ''} function* () {{ {start} {body} }})()"
        scope = f"with ({OURS}.imports) " if self._imported else ""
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
        self._links.append(f"{{ from: {quoted(source)}, line: {line}, {', '.join(parts)} }}")
        self._replace(statement, ";")
        self._is_module = True

    def _import(self, statement: Node) -> None:
        """Each pair has our name, and then theirs, or null for the whole module."""
        pairs = []
        for part in (
            part for clause in parts_of(statement, "import_clause") for part in clause.named_children
        ):
            if part.type == "identifier":
                pairs.append((part, '"default"'))
            elif part.type == "namespace_import":
                pairs.append((words_of(part)[-1], "null"))
            pairs += [
                (words[-1], quoted(words[0])) for words in map(words_of, parts_of(part, "import_specifier"))
            ]
        self._imported |= {text_of(ours) for ours, _ in pairs}
        self._link(statement, imports=[f"[{quoted(ours)}, {theirs}]" for ours, theirs in pairs])

    def _export(self, statement: Node) -> None:
        self._is_module = True
        listed = [
            each
            for part in parts_of(statement, "export_clause")
            for each in parts_of(part, "export_specifier")
        ]
        inner = statement.child_by_field_name("declaration") or statement.child_by_field_name("value")
        if statement.child_by_field_name("source"):
            whole = [
                f"[{quoted(words_of(part)[-1])}, null]" for part in parts_of(statement, "namespace_export")
            ]
            everything = ["true"] if parts_of(statement, "*") else []
            self._link(statement, passes=[*map(pair_of, listed), *whole], passes_all=everything)
        elif inner is None:
            for words in map(words_of, listed):  # of `a`, or `a as b`
                self._offer(quoted(words[-1]), text_of(words[0]))
            self._replace(statement, ";")
        elif parts_of(statement, "default"):
            self._export_default(statement, inner)
        else:
            self._edits.append((statement.start_byte, inner.start_byte, ";"))
            for name in bound_by(inner):
                self._offer(json.dumps(name), name)

    def _export_default(self, statement: Node, inner: Node) -> None:
        name = next(bound_by(inner), DEFAULT) if inner.type.endswith("declaration") else DEFAULT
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
        self._exports.append(f"[{public}]: function {OURS}() {{ return {own} }}")

    def _look_within(self) -> None:
        found = captured(ANYWHERE, self._root)
        for node in found["load"]:
            self._replace(node, f"{OURS}.load")
        for node in (node for node in found["meta"] if text_of(node).startswith("import")):
            self._replace(node, f"{OURS}.meta")
            self._is_module = True
        self._waits = any(map(is_outside_functions, found["wait"]))
        self._is_module |= self._waits
        for function in sorted(found["async"], key=lambda node: -node.start_byte):
            if not (function.has_error or parts_of(function, "*")):
                self._watch(function)

    def _number_lines(self) -> None:
        """With a statement that does nothing, and that the engine notes the line of."""
        for statement in captured(UNNUMBERED, self._root)["statement"]:
            if statement.parent and statement.parent.type in ("program", "statement_block"):
                self._insert(statement.start_byte, ";0;")

    def _watch(self, function: Node) -> None:
        """So that an error in it is not lost. Its parameters and body become an arrow, which it calls."""
        [word] = parts_of(function, "async")
        start = f"{{ return {OURS}.watched((async "
        if function.type == "arrow_function":
            self._replace(word, f"(...{ARGUMENTS}) => {start}")
        else:
            parameters = function.children_by_field_name("parameters")[0]
            self._replace(word, ";" if follows_a_field(function, word) else "")
            self._replace(parameters.children[0], f"(...{ARGUMENTS}) {start}(")
            self._insert(parameters.end_byte, " =>")
        self._insert(function.end_byte, f")(...{ARGUMENTS})) }}")

    def _bundles(self) -> Iterator[tuple[int, int, str]]:
        """A bundler wraps everything in a function that is called at once, and drops the exports."""
        for statement in parts_of(self._root, "expression_statement"):
            body = body_of_call(statement)
            if body is None:
                continue
            last = words_of(body)[-2]
            if last.type == "expression_statement" and words_of(last)[0].type == "call_expression":
                yield last.start_byte, last.start_byte, f";{OURS}.bundled.result = "  # of a CommonJS entry
            end = body.end_byte - 1
            yield end, end, f";Object.assign({OURS}.bundled.unused, {{ {', '.join(unused_in(body))} }});"
            yield end, end, f"Object.assign({OURS}.bundled.all, {object_of(body)});"
