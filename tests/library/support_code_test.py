"""Builds all of the device library for one device.

usage: support_code_test.py chunks|functions opencl|amd|nvidia

`chunks` is all the support code in one file. `functions` is the translation of kernels that call
every function of the headers. The environment names the tools, as for case.sh.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from string import Template

from device_functions import OPTIONAL_HEADERS, Function, device_functions

BUILTINS = Path(__file__).resolve().parents[2] / "translator" / "builtins"
SKIPPED = 77
# Shared by every kernel below: arguments come from memory and results go there.
CALLER = """
template <class T> struct Argument { static __device__ T from(char* p) { return *(T*)p; } };
template <class T> struct Argument<T*> { static __device__ T* from(char* p) { return (T*)p; } };
template <class Signature> struct Call;
template <class... Parameters> struct Call<void(Parameters...)> {
  template <class Function> static __device__ void with(Function function, char* p) {
    using Result = decltype(function(Argument<Parameters>::from(p)...));
    if constexpr (std::is_void_v<Result>) function(Argument<Parameters>::from(p)...);
    else *(Result*)p = function(Argument<Parameters>::from(p)...);
  }
};
"""


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def instances(chunk: str) -> list[str]:
    """The chunk once for each row of its table, or as it is if it has none."""
    row = re.compile(r"^//\| (.*)\n", re.MULTILINE)
    table = [[cell.strip() for cell in line.split(" | ")] for line in row.findall(chunk)]
    pattern = Template(row.sub("", chunk))
    return [pattern.safe_substitute(dict(zip(table[0], cells))) for cells in table[1:]] or [chunk]


def read_chunks(pattern: str) -> dict[str, str]:
    """The text that defines each name, in global and local memory where it has a space."""
    generic: dict[str, str] = {}
    explicit: dict[str, str] = {}
    for path in sorted(BUILTINS.glob(pattern)):
        parts = path.read_text().split("\n//@ ")[1:]
        for chunk in (instance for part in parts for instance in instances(part)):
            for space in ("global", "local"):
                names, _, text = chunk.replace("$S", space).partition("\n")
                for name in names.split():
                    (generic if "$S" in chunk else explicit)[name] = text
    return generic | explicit


def all_chunks() -> str:
    chunks = read_chunks("*.cl")
    seen: set[str] = set()
    ordered = ["#pragma OPENCL EXTENSION cl_khr_fp64 : enable"]

    def add(text: str) -> None:
        if text not in seen:
            seen.add(text)
            for word in re.findall(r"\w+", re.sub(r"//.*", "", text)):
                add(chunks.get(word, text))
            ordered.append(text)

    # The code for warps suits one kind of device each, and the cases cover it.
    for text in read_chunks("[!w]*.cl").values():
        add(text)
    return "\n".join([*ordered, "__kernel void nothing(void) {}\n"])


def call_of(function: Function) -> str:
    parameters = re.sub(r"=[^,]*", "", " ".join(function.parameters))
    body = f"return {function.name}(a...);"
    return f"  Call<void({parameters})>::with([](auto... a) {{ {body} }}, p);\n"


def all_functions() -> str:
    calls: dict[str, list[str]] = {}
    for function in device_functions(os.environ["CLANG"]):
        # The cases cover what synchronises threads or ends them.
        alone = not re.search(r"warp|builtin|printf|awbarrier|shfl", function.header + function.name)
        if alone and not (function.scope or function.is_template or function.remedy):
            calls.setdefault(re.sub(r"\W", "_", function.header), []).append(call_of(function))
    assert sum(map(len, calls.values())) > 1000, "the headers were misread"
    includes = [f"#include <{header}>\n" for header in OPTIONAL_HEADERS]
    kernels = [f"__global__ void {k}(char* p) {{\n{''.join(v)}}}\n" for k, v in calls.items()]
    return "".join([*includes, CALLER, *kernels])


def build(source: Path, device: str) -> None:
    clang = [os.environ["CLANG"], "-x", "cl", "-cl-std=CL1.2", "-w", str(source)]
    if device == "opencl":
        run(os.environ["BUILD_OPENCL"], source)
    elif device == "amd":
        source.write_text("#define CUPORT_AMD\n" + source.read_text())
        run(os.environ["BUILD_OPENCL"], source)
    elif not shutil.which("ptxas"):
        print("skipped: only the CUDA Toolkit's ptxas can check inline PTX")
        sys.exit(SKIPPED)
    else:
        ptx = source.with_suffix(".ptx")
        run(*clang, "-target", "nvptx64-nvidia-cuda", "-march=sm_90", "-DCUPORT_NVIDIA=90", "-S",
            "-Xclang", "-target-feature", "-Xclang", "+ptx80", "-Xclang", "-cl-ext=+all", "-O1",
            "-o", ptx)
        run("ptxas", "-c", "-O0", "-arch=sm_90", ptx, "-o", source.with_suffix(".o"))


def main() -> None:
    what, device = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "all.cl"
        if what == "chunks":
            source.write_text(all_chunks())
        else:
            cuda = source.with_suffix(".cu")
            cuda.write_text(all_functions())
            compiler = Path(os.environ["BIN"]) / "cuport-cc"
            run(compiler, "--cuport-translate", "-arch=sm_90", cuda, "-o", source)
        build(source, device)


if __name__ == "__main__":
    main()
