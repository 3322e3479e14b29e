#!/usr/bin/env python3
"""Holds the source to the structure that docs/architecture.md describes.

Usage: dependencies.py ROOT. Prints each breach, and exits with status 1 if there is one.
"""

import graphlib
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

# What each top-level folder may include directly. It may also include all that those may.
USES: dict[str, list[str]] = {
    "support": [],
    "module": ["support"],
    "translator": ["module"],
    "runtime_shim": ["module"],
    "libraries": ["runtime_shim"],
    "reference": ["libraries", "translator"],
    "verify": ["reference"],
    "bench": ["verify", "kernels_cuda"],
    "cli": ["bench"],
    "packaging": ["module"],
    "kernels_cuda": [],
}
# Clang must never share a process with a driver, so only the parts of cuport-cc may use these.
COMPILER = ("translator/", "reference/compile/", "cli/cc/")
# From the bottom up. Each may include only those before it.
SHIM_LAYERS = (
    "include base opencl device queue memory textures kernels commands streams interop api".split()
)
# All that other folders may include of these two.
PUBLIC = {
    "runtime_shim": ("runtime_shim/include/", "runtime_shim/interop/"),
    "libraries": (
        "libraries/entry.h",
        "libraries/lt_matmul.h",
        "libraries/recorded_calls.h",
        "libraries/recorded_sparse.h",
        "libraries/fft/request.h",
        "libraries/routines.h",
        "libraries/blas/tools.h",
    ),
}
# A folder, and those that it may not include.
FORBIDDEN = {
    "translator/ir/": ("translator/frontend/", "translator/passes/", "translator/emit/"),
    "translator/emit/": ("translator/frontend/", "translator/passes/"),
    "translator/passes/": ("translator/frontend/",),
}
# CUDA's headers are laid out as CUDA has them.
CUDA_HEADERS = "runtime_shim/include/"
MOST_FILES = 30
# Plumbing that is written once: a call, its home, and then the files that have reason to differ.
SINGLE_CALLS = {
    "getenv": ("support/environment.h",),
    "fork": ("support/process.cpp",),
    "rename": ("support/draft.cpp",),
    # The second pins the library that it lies in.
    "dlopen": ("support/shared_library.h", "runtime_shim/api/one_runtime.cpp"),
}

Sources = dict[str, str]  # The text of each file, by its path from the root.


def read_sources(root: Path) -> Sources:
    return {
        str(path.relative_to(root)): path.read_text(errors="replace")
        for folder in USES
        for path in sorted((root / folder).rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }


def includes(sources: Sources) -> Iterator[tuple[str, str]]:
    for path, text in sources.items():
        for name in re.findall(r'^\s*#\s*include\s*["<]([^">]+)', text, re.MULTILINE):
            beside = os.path.normpath(os.path.join(os.path.dirname(path), name))
            if found := next((each for each in (beside, name) if each in sources), None):
                yield path, found


def may_use(user: str, used: str) -> bool:
    return user == used or any(may_use(each, used) for each in USES[user])


def breach_of(path: str, header: str) -> str | None:
    user, layer = path.split("/")[:2]
    used, used_layer = header.split("/")[:2]
    if not may_use(user, used):
        return f"{user} may not depend on {used}"
    if header.startswith(COMPILER) and not path.startswith(COMPILER):
        return "that is only for cuport-cc"
    if any(path.startswith(start) and header.startswith(ban) for start, ban in FORBIDDEN.items()):
        return "that is another stage of the translator"
    if user != used and not header.startswith(PUBLIC.get(used, "")):
        return f"that header is private to {used}"
    if not user == used == "runtime_shim":
        return None
    if layer not in SHIM_LAYERS or used_layer not in SHIM_LAYERS:
        return "the shim has no such layer"
    if SHIM_LAYERS.index(used_layer) > SHIM_LAYERS.index(layer):
        return f"{used_layer} lies above {layer}"
    return None


def cycles(sources: Sources) -> Iterator[str]:
    """A unit is a header with the source of the same name."""
    graph: dict[str, set[str]] = {}
    for edge in includes(sources):
        unit, used = (re.sub(r"\.(h|cpp)$", "", path) for path in edge)
        if unit != used:
            graph.setdefault(unit, set()).add(used)
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            yield "include cycle: " + " -> ".join(cycle)
            graph[cycle[0]].remove(cycle[1])


def breaches(sources: Sources) -> Iterator[str]:
    for path, header in includes(sources):
        if reason := breach_of(path, header):
            yield f"{path} includes {header}, but {reason}"
    yield from cycles(sources)
    for folder, count in Counter(os.path.dirname(path) + "/" for path in sources).items():
        if count > MOST_FILES and not folder.startswith(CUDA_HEADERS):
            yield f"{folder} has {count} files; split it, so that none has over {MOST_FILES}"
    for path, text in sources.items():
        code = re.sub("//.*", "", text)
        for call, homes in SINGLE_CALLS.items():
            if path not in homes and re.search(rf"(std::|fs::|[ (!]){call}\(", code):
                yield f"{path} calls {call}; use what {homes[0]} offers"
        if path.endswith(".cl") and "__VA_ARGS__" in code:
            yield f"{path} has a variadic macro, which OpenCL C does not allow"


def check_the_rules() -> None:
    """Each rule must object to a tree that breaks it."""
    for path, header, reason in [
        ("translator/a.cpp", "runtime_shim/include/b.h", "may not depend"),
        ("kernels_cuda/a.cu", "bench/b.h", "may not depend"),
        ("verify/a.cpp", "translator/b.h", "only for cuport-cc"),
        ("translator/emit/a.cpp", "translator/passes/b.h", "another stage"),
        ("cli/a.cpp", "runtime_shim/device/b.h", "private"),
        ("runtime_shim/queue/a.cpp", "runtime_shim/streams/b.h", "lies above"),
        ("runtime_shim/other/a.cpp", "runtime_shim/base/b.h", "no such layer"),
    ]:
        [found] = breaches({path: f'#include "{header}"', header: ""})
        assert reason in found, found
    ring = {"cli/a.h": "", "cli/a.cpp": '#include "cli/b.h"', "cli/b.h": '#include "a.h"'}
    crowd = {f"cli/{number}.h": "" for number in range(MOST_FILES + 1)}
    variadic = {"libraries/a.cl": "#define A(...) __VA_ARGS__"}
    for tree in ring, crowd, variadic, {"cli/a.cpp": 'std::getenv("A")'}:
        assert len(list(breaches(tree))) == 1, tree


def main() -> None:
    check_the_rules()
    sources = read_sources(Path(sys.argv[1]))
    found = list(breaches(sources)) if sources else [f"{sys.argv[1]} holds no source"]
    for line in found:
        print(line)
    sys.exit(1 if found else 0)


if __name__ == "__main__":
    main()
