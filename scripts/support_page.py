#!/usr/bin/env python3
"""Writes docs/device-functions.md from the tables in cuport's headers."""

import argparse
import re
import sys
import textwrap
from pathlib import Path

from device_functions import Function, device_functions

PAGE = Path(__file__).resolve().parent.parent / "docs" / "device-functions.md"

INTRODUCTION = """\
# Device functions

This page lists every CUDA function that a kernel may call. A kernel may also call the program's own
functions and the `constexpr` parts of the C++ library. [The device library](device-library.md)
describes how the functions behave, and [The runtime](runtime.md) covers the calls of host code.

In the lists, `name_{rn,rz}` stands for `name_rn` and `name_rz`. `scripts/support_page.py` writes
this page from cuport's headers.
"""

# A title for the headers that match each pattern.
SECTIONS = {
    r"device/math": "Math",
    r"device/float_intrinsics": "Fast and directed arithmetic",
    r"device/conversion": "Conversions",
    r"device/(integer|min_max)": "Integers and bits",
    r"device/simd": "Packed integers",
    r"device/atomic": "Atomics and fences",
    r"device/(warp|thread_index|builtin|cluster|launch)": "Barriers and warps",
    r"device/memory": "Loads, stores and addresses",
    r"device/(c_library|heap|printf)": "The C library",
    r"device/(texture|surface)|texture/": "Textures and surfaces",
    r"vector_": "Vectors",
    r"narrow/|cuda_(fp|bf)16": "`cuda_fp16.h` and `cuda_bf16.h`",
    r"cuComplex": "`cuComplex.h`",
    r"groups": "`cooperative_groups.h`",
    r"cuda_pipeline|cuda_awbarrier": "`cuda_pipeline.h` and `cuda_awbarrier_primitives.h`",
}

INTERNAL = re.compile(r"__cuport|__assert_fail")


def is_public(function: Function) -> bool:
    """Members of classes are left out."""
    if any(INTERNAL.match(part) for part in (*function.scope, function.name)):
        return False
    return function.scope in ((), ("cooperative_groups",))


def title_of(function: Function) -> str:
    for pattern, title in SECTIONS.items():
        if re.search(pattern, function.header):
            return title
    sys.exit(f"{function.header} needs a line in SECTIONS of {__file__}")


def name_list(names: set[str]) -> str:
    directions: dict[str, list[str]] = {}
    for name in sorted(names):
        match = re.fullmatch(r"(.*_)(r[nzud])", name)
        directions.setdefault(match[1] if match else name, []).extend([match[2]] if match else [])
    items = [
        stem + ("{" + ",".join(ends) + "}" if len(ends) > 1 else "".join(ends))
        for stem, ends in directions.items()
    ]
    return textwrap.fill(" ".join(f"`{item}`" for item in items), 100, break_long_words=False)


def page(functions: list[Function]) -> str:
    supported: dict[str, set[str]] = {title: set() for title in SECTIONS.values()}
    refused: dict[str, set[str]] = {}
    for function in functions:
        scope = [part for part in function.scope if not INTERNAL.match(part)]
        if function.remedy:
            refused.setdefault(function.remedy, set()).add("::".join([*scope[-1:], function.name]))
        elif is_public(function):
            supported[title_of(function)].add(function.name)
    parts = [INTRODUCTION]
    parts += [f"## {title}\n\n{name_list(names)}\n" for title, names in supported.items()]
    rows = [
        f"| {', '.join(f'`{name}`' for name in sorted(names))} | {remedy} |\n"
        for remedy, names in refused.items()
    ]
    parts.append(
        "## Refused\n\nA kernel that calls one of these is not translated, and the diagnostic "
        "gives the remedy.\n\n| Function | Remedy |\n|---|---|\n" + "".join(rows)
    )
    return "\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang", default="clang++-19", help="the preprocessor to use")
    parser.add_argument("--check", action="store_true", help="only fail if the page is stale")
    arguments = parser.parse_args()
    text = page(device_functions(arguments.clang))
    if not arguments.check:
        PAGE.write_text(text)
    elif PAGE.read_text() != text:
        sys.exit(f"{PAGE} is stale: run {__file__}")


if __name__ == "__main__":
    main()
