"""An oracle that called everything equivalent would let every mutant pass."""

import struct
import unittest

from oracle import Change, memory_change, output_change


class Oracle(unittest.TestCase):
    def test_memory(self) -> None:
        usual = struct.pack("2f2i", 100, 0.5, 7, 1000)
        repeat = struct.pack("2f2i", 100, 0.5, 7, 1001)
        for values, change in {
            (100, 0.5, 7, 1002): Change.NONE,
            (100.001, 0.5, 7, 1000): Change.ROUNDING,
            (100, 0.501, 7, 1000): Change.REAL,
            (100, 0.5, 8, 1000): Change.REAL,
            (float("nan"), 0.5, 7, 1000): Change.REAL,
        }.items():
            self.assertEqual(memory_change(struct.pack("2f2i", *values), usual, [repeat], "f"), change, values)

    def test_output(self) -> None:
        for text, change in {
            "b 1.500000\na 2\n": Change.NONE,
            "a 2\nb 1.500001\n": Change.ROUNDING,
            "a 2\nb 1.510000\n": Change.REAL,
            "a 3\nb 1.500000\n": Change.REAL,
        }.items():
            self.assertEqual(output_change(text, "a 2\nb 1.500000\n"), change, text)
