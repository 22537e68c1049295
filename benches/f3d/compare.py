"""Times `cerium render` beside f3d, each as a whole process from a model's file to a PNG file.

    pip install f3d
    cargo build --release
    python benches/f3d/compare.py MODEL...

Without a GPU, f3d needs Mesa's llvmpipe and EGL. A binary STL of a million triangles is always
added to the models. The exit status is 1 if Cerium misses a goal on any of them. Linux only.
"""

import argparse
import math
import os
import statistics
import struct
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SIDE = 512
LEAST_SPEED_UP = 5.0
MOST_MEMORY_SHARE = 0.5

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    megabytes: float


def run(command: list[str]) -> Cost:
    """The wall time and the peak resident memory of one process."""
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    process = os.posix_spawn(command[0], command, os.environ, file_actions=quiet)
    _, status, usage = os.wait4(process, 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(elapsed * 1000, usage.ru_maxrss / 1024)


def race(commands: list[list[str]], rounds: int) -> list[Cost]:
    """Each command's median cost. They take turns, after a round that warms the caches."""
    turns = [[run(command) for command in commands] for _ in range(1 + rounds)]
    return [
        Cost(
            statistics.median(cost.milliseconds for cost in costs),
            statistics.median(cost.megabytes for cost in costs),
        )
        for costs in zip(*turns[1:], strict=True)
    ]


def ring(step: int, steps: int, sides: int) -> list[Point]:
    """One cross-section of a rippled torus."""
    along = math.tau * (step % steps) / steps
    points = []
    for side in range(sides):
        around = math.tau * side / sides
        tube = 0.4 + 0.03 * math.sin(24 * along + 5 * around)
        radius = 1 + tube * math.cos(around)
        points.append((radius * math.cos(along), radius * math.sin(along), tube * math.sin(around)))
    return points


def torus_stl(steps: int, sides: int) -> Iterator[bytes]:
    facet = struct.Struct("<12x9f2x")
    yield struct.pack("<80xI", 2 * steps * sides)
    far = ring(0, steps, sides)
    for step in range(steps):
        near, far = far, ring(step + 1, steps, sides)
        for side in range(sides):
            yield facet.pack(*near[side - 1], *far[side - 1], *far[side])
            yield facet.pack(*near[side - 1], *far[side], *near[side])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="*", type=Path)
    parser.add_argument("--cerium", type=Path, default=HERE.parents[1] / "target/release/cerium")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    print("| model | Cerium ms | f3d ms | speed-up | Cerium MB | f3d MB | share |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        stl, picture = Path(folder, "million.stl"), str(Path(folder, "picture.png"))
        with stl.open("wb") as file:
            file.writelines(torus_stl(1000, 500))
        for model in [*options.models, stl]:
            size = f"{SIDE}x{SIDE}"
            cerium = [str(options.cerium), "render", str(model), "--size", size, "-o", picture]
            peer = [sys.executable, str(HERE / "peer.py"), str(model), picture, str(SIDE)]
            ours, theirs = race([cerium, peer], options.rounds)
            speed_up = theirs.milliseconds / ours.milliseconds
            share = ours.megabytes / theirs.megabytes
            missed |= speed_up < LEAST_SPEED_UP or share > MOST_MEMORY_SHARE
            print(
                f"| {model.stem} | {ours.milliseconds:.0f} | {theirs.milliseconds:.0f} "
                f"| {speed_up:.1f} | {ours.megabytes:.0f} | {theirs.megabytes:.0f} | {share:.2f} |",
                flush=True,
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
