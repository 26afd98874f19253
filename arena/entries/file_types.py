"""The endings of files that are code."""

from collections.abc import Iterable
from pathlib import PurePath

PYTHON = (".py", ".ipynb")
JAVASCRIPT = (".js", ".mjs", ".cjs")
CODE = (*PYTHON, *JAVASCRIPT, ".wasm")
COMPILED = {".c": "C", ".cpp": "C++", ".cc": "C++", ".rs": "Rust", ".go": "Go", ".zig": "Zig"}
COMPILED_SOURCES = (*COMPILED, ".h", ".hpp", ".ts")  # with AssemblyScript's
UNSUPPORTED = {
    ".java": "Java",
    ".class": "Java",
    ".jar": "Java",
    ".kt": "Kotlin",
    ".cs": "C#",
}


def why_no_code(paths: Iterable[PurePath]) -> str | None:
    """If they are in a language that cannot play as it is."""
    endings = {path.suffix.lower() for path in paths}
    for ending in sorted(endings & UNSUPPORTED.keys()):
        return (
            f"{UNSUPPORTED[ending]} is not supported; a bot is Python, JavaScript, or compiled to WebAssembly"
        )
    if ".ts" in endings:
        return "it is TypeScript; compile it with tsc or esbuild, and hand in the .js file"
    for ending in sorted(endings & COMPILED.keys()):
        return f"it is {COMPILED[ending]} source; compile it to WebAssembly, and hand in the .wasm file"
    return None
