"""Whether a method plainly does nothing but answer. Only then may a line at its top skip the rest of it.

Playing cannot show that, as a note may be read in only one match of thousands. If in doubt, the answer is no.
"""

import re

MOST_READ = 5000  # characters
TEXT = r"\"[^\"\n]*+\"|'[^'\n]*+'"
COMMENTS_AND_TEXT = {
    "python": rf"(?s)#[^\n]*+|\"{{3}}.*?\"{{3}}|'{{3}}.*?'{{3}}|(?<![fF])(?:{TEXT})",
    "js": TEXT,  # its comments have been blanked already
}
SETS_A_LOCAL = {
    "python": r"(?m)^[ \t]*+([\w, ]++)=(?!=)",
    "js": r"\b(?:const|let|var)\b([\w$, \[\]{}]++)=(?!=)",
}
COMPARES = r"[=!]==?|(?<![<>])[<>]=|=>"
CHANGES = r"=|\+\+|--|\b(global|nonlocal|del|delete|yield|import|await)\b"
CALL = r"(?<![\w$.])([\w$.]*+)\s*+\("
HARMLESS = (  # before a bracket
    r"if|elif|else|for|while|switch|return|and|or|not|in|Math\.(abs|ceil|floor|max|min|round)"
    r"|abs|all|any|bool|enumerate|float|int|len|max|min|range|round|sorted|sum|zip"
)


def only_answers(body: str, view: str, language: str) -> bool:
    if len(body) > MOST_READ:
        return False
    code = re.sub(COMMENTS_AND_TEXT[language], "''", body)
    # What is in the view, or in a list that the method makes, is nobody's note.
    made_here = re.findall(rf"\b(\w++) *+= *+(?:\[|{view}\.)", code)
    own = tuple(f"{name}." for name in (view, *made_here))
    for call in re.finditer(CALL, code):
        is_bracket = not call[1] and not code[: call.start()].rstrip(" ").endswith((")", "]"))
        if not (is_bracket or re.fullmatch(HARMLESS, call[1]) or call[1].startswith(own)):
            return False
    return not re.search(CHANGES, re.sub(COMPARES, " ", re.sub(SETS_A_LOCAL[language], " ", code)))
