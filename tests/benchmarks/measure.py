"""Whole processes, timed and weighed."""

import os
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

PEERS = Path(__file__).parent / "peers"
# Unbuffered output would handicap a peer that writes row by row.
_ENV = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


class Cost(NamedTuple):
    seconds: float
    mib: float


def run(words):
    """This process stays small, because Linux counts a parent's memory in its child's peak."""
    start = time.perf_counter()
    child = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=_ENV)
    errors = child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        raise SystemExit(f"{shlex.join(map(str, words))} failed:\n{errors.decode()}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def side_by_side(commands, rounds):
    """The median cost of each. They take turns, so that a busy spell slows them alike."""
    costs = [[run(words) for words in commands] for _ in range(rounds)]
    return [
        Cost(*map(statistics.median, zip(*each, strict=True))) for each in zip(*costs, strict=True)
    ]


def tracker(db, line):
    return [Path(sys.executable).with_name("tracker"), "--db", db, *shlex.split(line)]


def python(*words):
    return [sys.executable, *words]


def eventsourcing(db, *words):
    return python(PEERS / "with_eventsourcing.py", db, *words)
