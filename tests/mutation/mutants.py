"""Plants one fault in a kernel of what `cuport translate` wrote, or in a function that it calls."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass

TOKEN = re.compile(
    r"""(?P<skipped>//[^\n]*|/\*.*?\*/|^[ \t]*\#(?:\\\n|[^\n])*)
      | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | \.?\d(?:[eEpP][-+]|[\w.])* | \w+
      | <<=|>>=|->|\+\+|--|<<|>>|&&|\|\||[-+*/%&|^<>=!]=|\S""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)

# Operators with a space on each side are binary, as the translator prints them.
OPERATORS = {
    "+": "-", "-": "+", "*": "+ /", "/": "* %", "%": "/", "&": "| ^", "|": "& ^", "^": "| &",
    "<<": ">>", ">>": "<<", "+=": "-= =", "-=": "+= =", "*=": "+= =", "/=": "*=", "&=": "|=",
    "|=": "&= =", "^=": "|=", "<<=": ">>=", ">>=": "<<=",
}  # fmt: skip
COMPARISONS = {
    "<": "<= >", "<=": "< >=", ">": ">= <", ">=": "> <=", "==": "!=", "!=": "==", "&&": "||", "||": "&&",
}  # fmt: skip
NAMES = {
    "true": "false", "false": "true", "break": "continue", "min": "max", "max": "min", "fmin": "fmax",
    "fmax": "fmin", "sin": "cos", "cos": "sin", "floor": "ceil", "ceil": "floor", "rint": "trunc",
    "exp": "exp2", "log": "log2", "sqrt": "rsqrt", "atomic_add": "atomic_sub atomic_xchg",
    "atomic_min": "atomic_max", "atomic_max": "atomic_min", "atomic_or": "atomic_and",
    "get_local_id": "get_group_id", "get_group_id": "get_local_id", "get_local_size": "get_num_groups",
    "get_num_groups": "get_local_size",
}  # fmt: skip
CASTS = {
    "int": "uint short", "uint": "int ushort", "long": "int", "ulong": "uint", "char": "uchar",
    "uchar": "char", "short": "ushort", "ushort": "short", "double": "float", "float": "int",
}  # fmt: skip
MEMBERS = {"x": "y", "y": "x", "z": "x", "w": "z"}
CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Function:
    name: str
    is_kernel: bool
    start: int
    end: int
    body: tuple[Token, ...]  # With its braces.


@dataclass(frozen=True)
class Fault:
    kind: str
    start: int
    end: int
    text: str


def closing(tokens: tuple[Token, ...], at: int) -> int:
    depth = 0
    for index in range(at, len(tokens)):
        depth += (tokens[index].text in CLOSERS) - (tokens[index].text in CLOSERS.values())
        if depth == 0:
            return index
    raise ValueError(f"the bracket at {tokens[at].start} is not closed")


def functions_in(text: str) -> Iterator[Function]:
    tokens = tuple(Token(m[0], m.start(), m.end()) for m in TOKEN.finditer(text) if not m["skipped"])
    first = at = 0
    name = ""
    while at < len(tokens):
        last = closing(tokens, at) if tokens[at].text in CLOSERS else at
        if tokens[at].text == "(":
            name = tokens[at - 1].text
        is_body = tokens[at].text == "{" and tokens[at - 1].text == ")"
        if is_body:
            is_kernel = any(token.text == "__kernel" for token in tokens[first:at])
            yield Function(name, is_kernel, tokens[first].start, tokens[last].end, tokens[at : last + 1])
        if is_body or tokens[at].text == ";":
            first = last + 1
        at = last + 1


def other_numbers(number: str) -> list[str]:
    if whole := re.fullmatch(r"(0[xX][0-9a-fA-F]+|[1-9]\d*|0)([uUlL]*)", number):
        value = int(whole[1], 0)
        return [f"{other}{whole[2]}" for other in (value + 1, value - 1, 2 * value) if 0 <= other != value]
    one = "f" if number.endswith("f") else ""
    return [f"({number} + 1.0{one})", f"({number} * 1.01{one})", f"(-{number})"]


def end_of_statement(body: tuple[Token, ...], at: int) -> int | None:
    """Of one that starts there, unless it declares something or holds others."""
    first, second = body[at].text, body[at + 1].text
    is_jump = first in ("break", "continue", "return") and second == ";"
    is_named = first.isidentifier() and not second.isidentifier() and second not in ("*", ":")
    if not is_jump and (first in ("if", "for", "while", "switch", "do", "else", "return") or
                        not (is_named or first in ("*", "(", "++", "--"))):  # fmt: skip
        return None
    while body[at].text != ";":
        at = closing(body, at) + 1 if body[at].text in CLOSERS else at + 1
        if at == len(body) or body[at].text == "}":
            return None
    return at


def faults_in(text: str, function: Function) -> Iterator[Fault]:
    body = function.body
    depth = 0
    for at in range(1, len(body) - 1):
        before, token, after = body[at - 1 : at + 2]
        word = token.text
        is_spaced = text[token.start - 1].isspace() and text[token.end].isspace()
        for kind, applies, table in (
            ("operator", is_spaced, OPERATORS),
            ("comparison", is_spaced, COMPARISONS),
            ("name", True, NAMES),
            ("cast", before.text == "(" and after.text == ")", CASTS),
            ("member", before.text in (".", "->"), MEMBERS),
        ):
            for other in table.get(word, "").split() if applies else []:
                yield Fault(kind, token.start, token.end, other)
        if word[0].isdigit():
            yield from (Fault("constant", token.start, token.end, n) for n in other_numbers(word))
        if word in ("!", "~", "-") and not is_spaced:
            yield Fault("operator", token.start, token.end, "")
        if word == "[" or (word == "(" and before.text in ("if", "while")):
            end = body[closing(body, at)].start
            inner = text[token.end : end]
            kind, forms = ("index", "({}) + 1|({}) ^ 1|0") if word == "[" else ("condition", "!({})|0|1")
            yield from (Fault(kind, token.end, end, form.replace("{}", inner)) for form in forms.split("|"))
        if depth == 0 and before.text in (";", "{", "}") and (last := end_of_statement(body, at)):
            yield Fault("statement", token.start, body[last].end, ";")
        depth += (word == "(") - (word == ")")


class Translation:
    def __init__(self, text: str) -> None:
        self.text = text
        self.functions = list(functions_in(text))
        self.kernels = [function for function in self.functions if function.is_kernel]

    def callees(self, kernel: Function) -> list[Function]:
        found = [kernel]
        for caller in found:
            words = {token.text for token in caller.body}
            found += [f for f in self.functions if f.name in words and not f.is_kernel and f not in found]
        return found[1:]

    def pick(self, kernel: Function, chance: random.Random) -> Fault | None:
        """Support code is long and the same everywhere, so the kernel's own gets half the faults."""
        function = chance.choice([kernel, chance.choice(self.callees(kernel) or [kernel])])
        faults = [f for f in faults_in(self.text, function) if f.text != self.text[f.start : f.end]]
        if not faults:
            return None
        kind = chance.choice(sorted({fault.kind for fault in faults}))
        return chance.choice([fault for fault in faults if fault.kind == kind])

    def alone(self, kernel: Function, fault: Fault | None = None) -> str:
        """The text without the other kernels, which a program then keeps as they were."""
        changes = [Fault("", other.start, other.end, "") for other in self.kernels if other != kernel]
        text = self.text
        for change in sorted(changes + ([fault] if fault else []), key=lambda each: -each.start):
            text = text[: change.start] + change.text + text[change.end :]
        return text

    def describe(self, fault: Fault) -> str:
        start, end = self.text.rfind("\n", 0, fault.start) + 1, self.text.find("\n", fault.end)
        marked = f"[[{self.text[fault.start : fault.end]} => {fault.text}]]"
        return " ".join(f"{self.text[start : fault.start]}{marked}{self.text[fault.end : end]}".split())
