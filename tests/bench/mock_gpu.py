"""Stands before a worker, and makes its device look like two GPUs with known times.

usage: mock_gpu.py SIDE WORKER LOG

The two sides list the cards in different orders. A run takes 0.1 ms under CUDA, 0.125 ms under
OpenCL and 1 ms on the host. Each request goes into the log, after the side's name.
"""

import os
import subprocess
import sys

side, program, log = sys.argv[1:]
cards = [("a" * 32, "0000:3b:00.0"), ("b" * 32, "0000:5e:00.0")]
if side == "cuda":
    cards.reverse()

worker = subprocess.Popen(
    ["sh", "-c", 'exec "$0" 3>&1 >&2', program],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)
assert worker.stdin and worker.stdout
answers = os.fdopen(3, "w", buffering=1)

for request in sys.stdin:
    kind = request.split()[0]
    if "device=host" in request:
        side = "cpu"
    with open(log, "a", encoding="utf-8") as file:
        file.write(f"{side}\t{request}")
    if kind == "devices":
        for uuid, pci in cards:
            answers.write(f"device\tname=Mock\tkind=gpu\tuuid={uuid}\tpci={pci}\n")
        answers.write("ok\n")
        continue
    worker.stdin.write("use\tdevice=0\n" if kind == "use" and side != "cpu" else request)
    worker.stdin.flush()
    for line in worker.stdout:
        outcome = line.split()[0]
        if outcome == "ok" and kind in ("check", "time", "transfer", "hold"):
            seconds = {"cuda": 1e-4, "opencl": 1.25e-4, "cpu": 1e-3}[side]
            line = f"ok\tseconds={seconds + (2e-3 if kind == 'transfer' else 0)}\n"
        answers.write(line)
        if outcome in ("ok", "wrong", "skipped", "failed", "refused"):
            break
