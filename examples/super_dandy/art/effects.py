"""Shots, pick-ups, explosions and the title."""

from typing import Any

import bpy
import numpy as np
from kit import Model
from paints import (
    CYAN,
    GOLD,
    INK,
    IVORY,
    LIME,
    ORANGE,
    PINK,
    PLUM,
    SCARLET,
    WHITE,
    glow,
    image,
    lit,
    material,
    neon,
    noise,
    radii,
    ramp,
)

BEHIND = (0, 0.3, 0)


def shots() -> None:
    with Model("Bolt") as it:
        it.lathe(neon("e0ffff"), "x", [(-0.8, 0), (0.3, 0.11), (0.6, 0)], sides=4)
        it.card(glow("20b0ff"), 2.8, 1.1, BEHIND)
    with Model("Petal") as it:
        it.lathe(neon("f4ffc8"), "x", [(-0.45, 0), (0.15, 0.19), (0.4, 0)], sides=4)
        it.card(glow("70e020"), 1.9, 1.3, BEHIND)
    with Model("Lance") as it:
        it.lathe(neon(WHITE), "x", [(-1.9, 0), (1.2, 0.12), (1.9, 0)], sides=4)
        it.card(glow("8868ff"), 6.5, 1.5, BEHIND)
    with Model("Rocket") as it:
        it.lathe(lit(IVORY), "x", [(-0.4, 0.15), (0.2, 0.15)], sides=5)
        it.lathe(neon(GOLD), "x", [(0.2, 0.17), (0.6, 0)], sides=5)
        it.card(glow(ORANGE), 2.6, 1.1, (-0.8, 0.3, 0))
    # Only enemy fire is pink, and its dark rim shows against any sky.
    reach = radii(64)
    colors = ramp(reach, {0.35: WHITE, 0.5: PINK, 0.72: PINK, 0.82: "40002a"})
    orb = image("Orb", np.dstack([colors, (1 - reach) * 10]))
    with Model("Orb") as it:
        it.card(material("Orb", "blend", texture=orb), 0.85, 0.85)


def ring(name: str, color: str) -> Any:
    reach = radii(128)
    light = np.interp(reach, [0.45, 0.8, 0.93, 1], [0, 0.2, 1, 0])
    return material(name, "add", color, image(name, np.dstack([light] * 3)))


def explosions() -> None:
    reach = radii(128)
    ragged = reach + (noise((128, 128), (6, 6), 1) - 0.5) * 0.7 * reach
    colors = ramp(ragged, {0.15: WHITE, 0.35: "ffe060", 0.58: ORANGE, 0.8: "c02048"})
    alpha = np.minimum((0.85 - ragged) * 5, (1 - reach) * 8)
    with Model("Fireball") as it:
        it.card(material("Fire", "blend", texture=image("Fire", np.dstack([colors, alpha]))), 2, 2)
    with Model("Spark") as it:
        it.card(glow("ffe0a0"), 2, 2)
    with Model("Shard") as it:
        it.spike(neon("ffe9a0"), (0.15, 0, 0), (-0.45, 0, 0), 0.09)
    for name, color in (("Shockwave", "ffd8a0"), ("Bubble", CYAN)):
        with Model(name) as it:
            it.card(ring(name, color), 2, 2)


def lettering(
    model: Model, paint: Any, text: str, size: float, at: tuple[float, ...], side: Any = None
) -> None:
    """Adds bold text in Blender's own font, with `side` as the paint of its depth."""
    curve = bpy.data.curves.new(text, "FONT")
    curve.body, curve.size, curve.resolution_u = text, size, 3
    curve.align_x = curve.align_y = "CENTER"
    curve.offset, curve.extrude = size * 0.022, size * 0.09 if side else 0
    curve.space_character, curve.shear = 1.06, 0.2 if side else 0
    mesh = bpy.data.objects.new(text, curve).to_mesh()
    for face in mesh.polygons:
        if face.normal.z > -0.5:
            corners = (mesh.vertices[index].co for index in face.vertices)
            points = [
                [round(it, 3) for it in (x + at[0], at[1] - z, y + at[2])] for x, y, z in corners
            ]
            model.face(paint if face.normal.z > 0.5 else side, points)


def pickups() -> None:
    badges = {"Twin": CYAN, "Fan": LIME, "Lance": "b8a0ff", "Rockets": ORANGE}
    for name, color in (badges | {"Nova": GOLD, "Shield": WHITE}).items():
        with Model(f"{name}Pickup") as it:
            sides = 12 if name in badges else 4
            it.lathe(neon(INK), "y", [(0, 0.7), (0.1, 0.7)], sides=sides)
            it.hoop(neon(color), 0.75, 0.13, sides=sides)
            lettering(it, neon(color), name[0], 1.0, (0, -0.05, 0))
            it.card(glow(color), 3.6, 3.6, BEHIND)
    with Model("Gem") as it:
        it.lathe(neon("ffb820"), "z", [(-0.36, 0), (0.08, 0.3)], sides=6)
        it.lathe(neon("fff2a0"), "z", [(0.08, 0.3), (0.26, 0.16)], sides=6)
        it.card(glow("a06808"), 1.4, 1.4, (0, 0.4, 0))


def logo() -> None:
    with Model("Logo") as it:
        lettering(it, neon(IVORY), "SUPER", 2.6, (-3.4, 0, 2.9), lit(PLUM))
        lettering(it, neon(GOLD), "DANDY", 4.6, (-1.6, 0, 0), lit(SCARLET))
        lettering(it, neon(CYAN), "3D", 3.2, (8.4, 0, -0.4), lit(PLUM))


def build() -> None:
    for group in (shots, explosions, pickups, logo):
        group()
