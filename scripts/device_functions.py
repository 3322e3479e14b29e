"""Lists the device functions that cuport's headers declare, by reading them after preprocessing."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "runtime_shim" / "include"

# What a program must include for itself.
OPTIONAL_HEADERS = [
    "cuda_bf16.h",
    "cuComplex.h",
    "cooperative_groups/memcpy_async.h",
    "cooperative_groups/reduce.h",
    "cuda_pipeline.h",
]

LINE_MARKER = re.compile(r'# \d+ "([^"]*)"')
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'|\w+|::|\S')
NOT_A_NAME = {"__attribute__", "decltype", "alignas", "sizeof"}


@dataclass(frozen=True)
class Function:
    header: str  # Relative to the include folder.
    scope: tuple[str, ...]  # Namespaces and classes, outermost first.
    name: str
    parameters: tuple[str, ...]  # The tokens between the parentheses.
    is_template: bool
    remedy: str | None  # What to do instead, if it is refused.


def tokens(clang: str) -> Iterator[tuple[str, str]]:
    """Each token of cuport's own headers, with the header that it comes from."""
    command = [clang, "-E", "-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_70"]
    command += ["-nocudainc", "-nocudalib", f"--cuda-path={INCLUDE}", "-isystem", str(INCLUDE)]
    command += ["-D__CUDA_ARCH_LIST__=900"]
    for header in ["cuport/prelude.h", *OPTIONAL_HEADERS]:
        command += ["-include", str(INCLUDE / header)]
    text = subprocess.run([*command, "-w", "/dev/null"], check=True, stdout=subprocess.PIPE).stdout
    header = ""
    for line in text.decode().splitlines():
        if marker := LINE_MARKER.match(line):
            path = Path(marker[1])
            header = str(path.relative_to(INCLUDE)) if path.is_relative_to(INCLUDE) else ""
        elif header and not line.startswith("#"):
            yield from ((token, header) for token in TOKEN.findall(line))


def closing(head: list[str], start: int) -> int:
    """The index of the bracket that matches the one at `start`."""
    pair = {"(": ")", "<": ">"}[head[start]]
    depth = 0
    for index in range(start, len(head)):
        depth += (head[index] == head[start]) - (head[index] == pair)
        if depth == 0:
            return index
    return len(head)


def function_in(head: list[str], header: str, scope: tuple[str, ...]) -> Function | None:
    """The device function that these tokens declare, if they declare one."""
    if "__attribute__ ( ( device" not in " ".join(head) or "operator" in head:
        return None
    before_symbol = takewhile(lambda token: token != "__asm__", head)
    note = "".join(token[1:-1] for token in before_symbol if token.startswith('"'))
    remedy = note.partition("cuport:unsupported:")[2] or None
    index = 0
    while index + 1 < len(head):
        word, bracket = head[index : index + 2]
        if bracket == "<" or (bracket == "(" and word in NOT_A_NAME):
            index = closing(head, index + 1)
        elif bracket == "(" and word.isidentifier():
            if head[index - 1] == "::":
                return None
            parameters = tuple(head[index + 2 : closing(head, index + 1)])
            return Function(header, scope, word, parameters, "template" in head, remedy)
        else:
            index += 1
    return None


def scope_opened_by(head: list[str]) -> str | None:
    """The name of the namespace or class whose body follows; empty for a linkage specification."""
    if head[:1] == ["extern"] and len(head) == 2:
        return ""
    if head[:2] == ["template", "<"]:
        head = head[closing(head, 1) + 1 :]
    if head[:1] not in (["namespace"], ["class"], ["struct"]):
        return None
    return head[closing(head, 2) + 1] if head[1] == "__attribute__" else head[1]


def device_functions(clang: str) -> list[Function]:
    found: list[Function] = []
    scope: list[str] = []
    head: list[str] = []
    skipped = 0  # How many braces of a body or an initialiser are open.
    for token, header in tokens(clang):
        if skipped:
            skipped += (token == "{") - (token == "}")
            continue
        if token not in "{};":
            head.append(token)
            continue
        opened = scope_opened_by(head) if token == "{" else None
        if token == "}":
            scope.pop()
        elif opened is not None:
            scope.append(opened)
        else:
            skipped = token == "{"
            if function := function_in(head, header, tuple(filter(None, scope))):
                found.append(function)
        head = []
    # The runtime's other functions for the device only lead to those that are refused.
    return [each for each in found if each.remedy or not each.header.startswith("cuda_runtime")]
