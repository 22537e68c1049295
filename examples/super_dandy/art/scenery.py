"""The land of each stage: a strip that joins up with copies of itself along X."""

from math import cos, sin, tau
from random import Random
from typing import Any

import numpy as np
from kit import Model, Point
from paints import (
    GOLD,
    IVORY,
    ORANGE,
    SCARLET,
    TEAL,
    glow,
    image,
    lit,
    material,
    neon,
    noise,
    ramp,
)

# The game's `scenery.rs` has the same length.
LENGTH = 160
# The height of the ground, and how far it reaches towards and away from the player.
GROUND, NEAR, FAR = -11.0, -8.0, 190.0


def floor(model: Model, paint: Any, height: float, tile: float) -> None:
    corners = [(-LENGTH / 2, NEAR), (LENGTH / 2, NEAR), (LENGTH / 2, FAR), (-LENGTH / 2, FAR)]
    model.face(
        paint, [(x, y, height) for x, y in corners], [(x / tile, y / tile) for x, y in corners]
    )


def scatter(random: Random, count: int, near: float, far: float) -> list[tuple[float, float]]:
    """Places that are spread evenly along the strip."""
    xs = [(at + random.random() * 0.7) / count - 0.5 for at in range(count)]
    return [(round(x * LENGTH, 1), round(random.uniform(near, far), 1)) for x in xs]


def crag(model: Model, paint: Any, random: Random, at: Point, radius: float, height: float) -> None:
    points = []
    for level, width in ((0, 1), (0.55, 0.6), (1, 0.16)):
        for side in range(7):
            angle, reach = (
                tau * (side + random.random()) / 7,
                radius * width * random.uniform(0.8, 1.2),
            )
            rise = height * level * random.uniform(0.85, 1.1)
            points.append((at[0] + reach * cos(angle), at[1] + reach * sin(angle), at[2] + rise))
    model.hull(paint, points)


def palm(model: Model, random: Random, x: float, y: float) -> None:
    top = (x + random.uniform(-0.8, 0.8), y, GROUND + random.uniform(3.2, 4.4))
    model.spike(lit("8a5a48"), (x, y, GROUND), top, 0.22, 0.12)
    for leaf in range(6):
        dx, dy = cos(leaf * tau / 6 + x), sin(leaf * tau / 6 + x)
        bend = (top[0] + dx, top[1] + dy, top[2] + 0.3)
        tip = (top[0] + 2 * dx, top[1] + 2 * dy, top[2] - 0.6)
        edges = [
            (bend[0] - dy * side, bend[1] + dx * side, bend[2] - 0.2) for side in (-0.35, 0.35)
        ]
        model.hull(lit("2fae72"), [top, bend, tip, *edges])


def coast() -> None:
    random = Random(1)
    swell = noise((512, 512), (22, 7), 2, 3)
    stops = {0.2: "5878c8", 0.5: "6c98e0", 0.66: "80b4e8", 0.72: "b0d8f8", 0.86: "ffffff"}
    sea = image("Sea", ramp(swell, stops))
    with Model("Coast") as it:
        floor(it, material("Sea", "lit", texture=sea), GROUND, 32)
        for number, (x, y) in enumerate(scatter(random, 6, 10, 42)):
            crag(it, lit("ffd9a0"), random, (x, y, GROUND - 0.2), 7, 1.1)
            crag(it, lit("3f9c78"), random, (x + 1.5, y + 2.5, GROUND), 3.6, random.uniform(2.5, 5))
            for dx, dy in ((-3, -1), (-1, -2.5), (3.5, -2))[: 2 + number % 2]:
                palm(it, random, x + dx, y + dy)
            if number % 3 == 1:
                lighthouse(it, x + 1.5, y + 2.5)
        for x, y in scatter(random, 7, 55, 90):
            crag(
                it,
                lit("5848b8"),
                random,
                (x, y, GROUND),
                random.uniform(4, 8),
                random.uniform(6, 14),
            )
        for x, y in scatter(random, 6, 115, 150):
            crag(
                it,
                lit("4030a0"),
                random,
                (x, y, GROUND),
                random.uniform(14, 22),
                random.uniform(10, 23),
            )


def lighthouse(model: Model, x: float, y: float) -> None:
    for band in range(4):
        profile = [(2 + step * 1.5, 1.1 - step * 0.1) for step in (band, band + 1)]
        model.lathe(lit([IVORY, SCARLET][band % 2]), "z", profile, (x, y, GROUND))
    model.lathe(neon("fff0b0"), "z", [(8, 0.5), (8.8, 0.5)], (x, y, GROUND))
    model.lathe(lit(SCARLET), "z", [(8.8, 0.9), (9.7, 0)], (x, y, GROUND))
    model.card(glow(GOLD), 6, 6, (x, y - 1, GROUND + 8.4))


def facade(name: str, wall: str, light: str, seed: int) -> Any:
    """Sixteen floors of sixteen windows, some of them lit."""
    brightness = np.random.default_rng(seed).random((16, 16)) ** 3
    window = np.zeros((8, 8))
    window[2:6, 1:6] = 1
    pixels = ramp(np.kron(brightness * 0.9 + 0.1, window), {0: wall, 0.3: "585890", 0.9: light})
    return material(name, "lit", texture=image(name, pixels))


def tower(model: Model, paint: Any, at: Point, width: float, top: float, bottom: float) -> None:
    x, y = at
    square = [
        (x + dx * width / 2, y + dy * width / 2) for dx, dy in ((-1, 1), (-1, -1), (1, -1), (1, 1))
    ]
    for side in range(3):
        (x0, y0), (x1, y1) = square[side : side + 2]
        start, across, up = (
            (round(x) + side * 5) / 16,
            round(width * 1.2) / 16,
            round(top - bottom) / 16,
        )
        corners = [(x0, y0, bottom), (x1, y1, bottom), (x1, y1, top), (x0, y0, top)]
        model.face(
            paint, corners, [(start, 0), (start + across, 0), (start + across, up), (start, up)]
        )
    model.face(lit("a098c0"), [(*corner, top) for corner in square])


def city() -> None:
    random = Random(2)
    facades = [facade("Warm", "483868", "ffd890", 1), facade("Cold", "38446c", "90f0ff", 2)]
    street = GROUND - 13
    with Model("City") as it:
        floor(it, neon("2a1858"), street, LENGTH)
        rows = [
            (18, 5, 10, -14, -10),
            (16, 18, 28, -15, -7),
            (14, 40, 58, -12, 0),
            (13, 72, 100, -8, 10),
            (11, 115, 145, -4, 20),
        ]
        for count, near, far, lowest, highest in rows:
            for x, y in scatter(random, count, near, far):
                width, top = (
                    round(random.uniform(4.5, 6.5) + y / 25),
                    round(random.uniform(lowest, highest)),
                )
                tower(it, random.choice(facades), (x, y), width, top, street)
                if random.random() < 0.45:
                    trim = neon(random.choice(["28b8d8", "8858f0", "e89030"]))
                    it.box(trim, (width + 0.2, width + 0.2, 0.2), (x, y, top - 0.4))
                if random.random() < 0.4:
                    it.spike(lit("7878b8"), (x, y, top), (x, y, top + width * 0.7), 0.25)
                else:
                    it.box(lit("8880b8"), (width / 2, width / 2, 1), (x + 0.5, y, top + 0.5))


def fortress() -> None:
    random = Random(3)
    plates = np.kron(
        np.random.default_rng(3).random((8, 4)) * 0.5 + 0.5, np.pad(np.ones((30, 62)), 1)
    )
    deck = image("Deck", ramp(plates, {0: "28304c", 0.5: "7884a0", 1: "b0b8c8"}))
    with Model("Fortress") as it:
        floor(it, material("Deck", "lit", texture=deck), GROUND, 32)
        for depth in (7, 24, 52):
            it.box(neon(TEAL), (LENGTH, 0.25, 0.1), (0, depth, GROUND))
        for x, y in scatter(random, 9, 11, 20):
            it.lathe(lit("7c8cb4"), "z", [(0, 2.4), (0.9, 2.0)], (x, y, GROUND), 6)
            it.ball(lit("98a8cc"), (1.4, 1.4, 1.3), (x, y, GROUND + 0.9), 1)
            it.spike(lit("44507c"), (x, y, GROUND + 1.4), (x - 3, y, GROUND + 3), 0.3, 0.2)
        for count, near, far, size in ((7, 30, 46, 1.0), (8, 62, 125, 1.9)):
            for x, y in scatter(random, count, near, far):
                spire(it, (x, y, GROUND), random.uniform(4, 9), size)
        for x, y in scatter(random, 10, 45, 110):
            at, radius = (x, y, random.uniform(6, 26)), random.uniform(1, 2.6)
            crag(it, lit("6c5c84"), random, at, radius, random.uniform(2, 3.5))


def spire(model: Model, at: Point, height: float, size: float) -> None:
    for paint, profile in [
        (lit("5c6c9c"), [(0.0, 3.0), (height * 0.3, 1.7), (height, 1.1)]),
        (neon(ORANGE), [(height, 1.0), (height + 0.4, 1.0)]),
        (lit("8494c0"), [(height + 0.4, 1.6), (height + 3, 0.0)]),
    ]:
        model.lathe(paint, "z", [(z * size, radius * size) for z, radius in profile], at, 6)


def build() -> None:
    coast()
    city()
    fortress()
