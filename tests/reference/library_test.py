"""The CPU reference has a body for every device function that the headers only declare."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from device_functions import INCLUDE, OPTIONAL_HEADERS

LIBRARY = Path(__file__).resolve().parents[2] / "reference" / "library" / "library.cuh"
FUNCTION = re.compile(
    r"(?:FunctionDecl|CXXMethodDecl) (0x\w+) (?:parent 0x\w+ )?(?:prev (0x\w+) )?.* (\w+) '(.*?)'"
)


def annotated_functions() -> dict[str, bool]:
    """Whether some declaration of each has a body, from Clang's tree."""
    command = [os.environ["CLANG"], "-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_70"]
    command += ["-nocudainc", "-nocudalib", f"--cuda-path={INCLUDE}", "-isystem", str(INCLUDE), "-w"]
    optional = [INCLUDE / header for header in OPTIONAL_HEADERS]
    for header in [INCLUDE / "cuport/prelude.h", *optional, LIBRARY]:
        command += ["-include", str(header)]
    command += ["-fsyntax-only", "-Xclang", "-ast-dump", "/dev/null"]
    tree = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    first_of: dict[str, str] = {}
    annotated: dict[str, str] = {}
    defined: set[str] = set()
    current, title, depth = "", "", -1
    for line in tree.splitlines():
        indent = line.find("-")
        if found := FUNCTION.match(line, indent + 1):
            current = first_of[found[1]] = first_of.get(found[2], found[2] or found[1])
            title = "" if "implicit_instantiation" in line else f"{found[3]}: {found[4]}"
            depth = indent
        elif indent <= depth:
            depth = -1
        elif depth >= 0 and line.startswith("CompoundStmt", indent + 1):
            defined.add(current)
        elif depth >= 0 and title and re.search(r'AnnotateAttr .* "cuport:(?!unsupported)', line):
            annotated[current] = title
    return {title: function in defined for function, title in annotated.items()}


class Library(unittest.TestCase):
    def test_nothing_is_missing(self) -> None:
        has_body = annotated_functions()
        self.assertGreater(len(has_body), 600, "the tree was misread")
        names = {title.partition(":")[0] for title in has_body}
        self.assertLessEqual({"sinf", "__shfl_sync", "half_fma", "store"}, names)
        # Clang generates the code of its own built-ins, so only those go without.
        missing = {title.partition(":")[0] for title, found in has_body.items() if not found}
        others = {name for name in missing if not name.startswith("__cuport_builtin_")}
        self.assertEqual(others, {"__syncthreads"})


if __name__ == "__main__":
    unittest.main()
