"""The ship, which points along +X, and the small enemies, which point back at it."""

from kit import Model, Point, around
from paints import (
    CYAN,
    GOLD,
    INK,
    IVORY,
    LIME,
    ORANGE,
    PLUM,
    SCARLET,
    SLATE,
    STEEL,
    TEAL,
    glow,
    lit,
    neon,
)

UP, ACROSS = (0, 0, 0.08), (0, 0.1, 0)


def top_hat(model: Model, at: Point, size: float, band: str) -> None:
    def turn(color: str, *profile: Point) -> None:
        model.lathe(lit(color), "z", [(z * size, r * size) for z, r in profile], at, 10)

    turn(INK, (0, 1), (0.14, 1.05))
    turn(band, (0.14, 0.6), (0.5, 0.62))
    turn(INK, (0.5, 0.6), (1.35, 0.72))


def eye(model: Model, at: Point, size: float, color: str) -> None:
    x, y, z = at
    model.ball(neon(color), (size, size * 0.6, size), at, 1)
    model.card(glow(color), size * 4.5, size * 4.5, (x, y - size, z))


def ship() -> None:
    with Model("Ship") as it:
        it.lathe(lit(IVORY), "x", [(-1.0, 0.26), (-0.4, 0.4), (0.4, 0.33), (1.05, 0.17)])
        it.lathe(lit(SCARLET), "x", [(1.05, 0.17), (1.55, 0)])
        it.lathe(lit(GOLD), "x", [(-1.2, 0.32), (-1.0, 0.28)])
        it.ball(lit(CYAN), (0.55, 0.25, 0.28), (0.25, 0, 0.26))
        top_hat(it, (0.1, 0, 0.5), 0.36, SCARLET)
        wing = [(0.5, 0.3, -0.1), (-0.8, 0.3, -0.1), (-1.05, 1.25, -0.3), (-0.6, 1.25, -0.3)]
        it.fin(lit(SCARLET), wing, UP, "y")
        it.fin(
            lit(SCARLET), [(-0.45, 0, 0.3), (-1, 0, 0.2), (-1.35, 0, 0.9), (-1.05, 0, 0.9)], ACROSS
        )
        for side in (-1.28, 1.28):
            it.lathe(lit(IVORY), "x", [(-1.15, 0.1), (-0.4, 0.13)], (0, side, -0.3), 6)
            it.lathe(lit(GOLD), "x", [(-0.4, 0.13), (0.3, 0)], (0, side, -0.3), 6)
    with Model("Flame", it, (-1.2, 0, 0)) as flame:
        flame.lathe(neon("d8fdff"), "x", [(-1.0, 0), (-0.15, 0.19), (0, 0.15)], sides=6)
        flame.card(glow("30b8ff"), 3.4, 1.7, (-0.6, -0.3, 0))


def dart() -> None:
    with Model("Dart") as it:
        it.lathe(lit(STEEL), "x", [(-1.1, 0), (0.1, 0.42), (0.7, 0.25)], sides=6)
        it.fin(lit(TEAL), [(-0.4, 0, 0.2), (0.5, 0, 0.2), (1.1, 0, 0.95)], (0, 0.16, 0), "z")
        it.fin(lit(TEAL), [(-0.4, 0.2, 0), (0.5, 0.2, 0), (1.1, 0.95, 0)], UP, "y")
        eye(it, (-0.2, -0.3, 0.1), 0.18, GOLD)


def saucer() -> None:
    with Model("Saucer") as it:
        it.lathe(lit(SLATE), "z", [(-0.45, 0.35), (-0.12, 1.05)], sides=10)
        it.lathe(neon(LIME), "z", [(-0.12, 1.0), (0.02, 1.0)], sides=10)
        it.lathe(lit(STEEL), "z", [(0.02, 1.1), (0.28, 0.55)], sides=10)
        it.ball(lit(LIME), (0.5, 0.5, 0.5), (0, 0, 0.28))


def hornet() -> None:
    with Model("Hornet") as it:
        stripes = [(0, 0.3), (0.3, 0.52), (0.55, 0.55), (0.8, 0.45), (1.05, 0.28), (1.5, 0)]
        for at in range(5):
            it.lathe(lit([GOLD, INK][at % 2]), "x", stripes[at : at + 2])
        it.ball(lit(GOLD), (0.55, 0.45, 0.45), (-0.4, 0, 0))
        it.lathe(lit(STEEL), "x", [(-1.5, 0), (-0.8, 0.16)], sides=4)
        it.fin(lit(IVORY), [(-0.2, 0.2, 0.3), (0.2, 0.7, 1.3), (0.9, 0.7, 1.1)], ACROSS, "y")
        eye(it, (-0.55, -0.36, 0.1), 0.18, SCARLET)


def mine() -> None:
    with Model("Mine") as it:
        it.ball(lit(SLATE), (0.7, 0.7, 0.7))
        for tip in around(8, 1.25):
            it.spike(lit(ORANGE), tip * 0.45, tip, 0.24)
        eye(it, (0, -0.62, 0), 0.28, ORANGE)


def gunship() -> None:
    with Model("Gunship") as it:
        it.lathe(lit(PLUM), "x", [(-2.0, 0.4), (-1.1, 1.0), (0.9, 1.05), (1.7, 0.6)], sides=6)
        it.lathe(lit(GOLD), "x", [(-0.1, 1.1), (0.2, 1.1)], sides=6)
        it.fin(
            lit(STEEL),
            [(0, 0, 0.8), (1.2, 0, 0.8), (2.1, 0, 1.7), (1.3, 0, 1.7)],
            (0, 0.25, 0),
            "z",
        )
        for z in (-1.1, 1.1):
            it.lathe(lit(STEEL), "x", [(-1.0, 0.32), (0.6, 0.36)], (0, -0.3, z), 6)
            it.lathe(lit(INK), "x", [(-2.1, 0.14), (-1.0, 0.17)], (0, -0.3, z), 6)
        it.card(glow(ORANGE), 3.4, 2.2, (2.1, -0.7, 0))
        eye(it, (-1.0, -0.85, 0.1), 0.32, GOLD)


def courier() -> None:
    """It carries a pick-up, so it looks like a present."""
    with Model("Courier") as it:
        it.box(lit(IVORY), (1.3, 1.3, 1.2))
        it.box(lit(SCARLET), (0.3, 1.38, 1.28))
        it.box(lit(SCARLET), (1.38, 0.3, 1.28))
        it.hull(
            lit(GOLD), [(0, 0, 0.6), (0.6, 0.25, 0.75), (0.6, -0.25, 0.75), (0.45, 0, 1.2)], "x"
        )


def rock() -> None:
    with Model("Rock") as it:
        it.ball(lit("b08c86"), (1.5, 1.25, 1.2), detail=1)
        it.ball(lit("96747c"), (1.0, 1.2, 1.1), (0.5, -0.1, 0.4), 1)
        for tip in around(3, 1.9, 0.4):
            it.spike(neon(TEAL), tip * 0.3, tip, 0.4)


def build() -> None:
    for model in (ship, dart, saucer, hornet, mine, gunship, courier, rock):
        model()
