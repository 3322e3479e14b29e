#!/usr/bin/env python3
"""Checks the manual against the tree. docs/contributing/manual.md lists the checks."""

import re
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INDEX = ROOT / "docs/README.md"
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
FOLDERS = (
    "bench cli docs kernels_cuda kernels_opencl libraries module packaging reference runtime_shim "
    "scripts support tests translator verify"
).split()
# The files that a reader makes by following an example.
EXAMPLES = {"kernels_cuda/scale.cu", "kernels_opencl/scale.cl", "bench/workloads/builtin/scale.cpp"}


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> Iterator[tuple[Path, str]]:
    """The file and the anchor of each link that stays within the repository."""
    for target in re.findall(r"\]\(([^):]+)\)", prose(page)):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def paths_in(text: str) -> set[str]:
    found = re.findall(rf"(?<![\w/.$-])(?:{'|'.join(FOLDERS)})/[\w./*-]*", text)
    return {path.rstrip("./") for path in found}


def without_layout(code: str) -> str:
    return re.sub(r"[\s\\]", "", code)


def figures_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])\d+(?:\.\d+)?", text))


class ManualTest(unittest.TestCase):
    maxDiff = None

    def test_links_lead_somewhere(self) -> None:
        broken = [
            f"{page.relative_to(ROOT)}: {target.name}#{anchor}"
            for page in PAGES
            for target, anchor in links(page)
            if not target.exists() or (anchor and anchor not in anchors(target))
        ]
        self.assertEqual(broken, [])

    def test_paths_that_pages_name_exist(self) -> None:
        missing = [
            f"{page.relative_to(ROOT)}: {path}"
            for page in PAGES
            for path in sorted(paths_in(page.read_text()) - EXAMPLES)
            if not any(ROOT.glob(path))
        ]
        self.assertEqual(missing, [])

    def test_pages_that_sources_name_exist(self) -> None:
        named = {
            (str(source.relative_to(ROOT)), page.decode())
            for folder in FOLDERS
            for source in (ROOT / folder).rglob("*")
            if source.is_file()
            for page in re.findall(rb"docs/[\w/-]+\.md", source.read_bytes())
        }
        self.assertTrue(named)
        self.assertEqual([each for each in sorted(named) if not (ROOT / each[1]).exists()], [])

    def test_examples_quote_the_file_that_is_named_before_them(self) -> None:
        for name in "architecture.md", "getting-started.md":
            page = (ROOT / "docs" / name).read_text()
            examples = list(re.finditer(r"^```c\w*\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
            self.assertTrue(examples)
            for example in examples:
                path = re.findall(r"`([\w/]+/\w+\.\w+)`", page[: example.start()])[-1]
                source = without_layout((ROOT / path).read_text())
                is_there = without_layout(example[1]) in source
                self.assertTrue(is_there, f"{name} quotes what {path} lacks:\n{example[1]}")

    def test_index_lists_every_page(self) -> None:
        listed = {target for target, _ in links(INDEX)}
        self.assertEqual(set(MANUAL) - listed, {INDEX})

    def test_readme_has_no_figure_of_its_own(self) -> None:
        results = prose(ROOT / "README.md").split("\n## Results\n")[1].split("\n## ")[0]
        self.assertTrue(figures_in(results))
        measured = figures_in(prose(ROOT / "docs/performance.md"))
        self.assertEqual(figures_in(results) - measured, set())


if __name__ == "__main__":
    unittest.main()
