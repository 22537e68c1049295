"""The backgrounds. Each fills the screen's height, and joins up with itself sideways."""

import numpy as np
from kit import Model
from paints import Array, image, material, noise, ramp, rgb

HEIGHT, WIDTH = SHAPE = (512, 1280)
# In screen heights, from the bottom left corner.
Y, X = np.mgrid[:HEIGHT, :WIDTH] / HEIGHT
# Below this the sky has the colour of the stage's fog, in `stages.rs`.
HORIZON = 0.6


def over(sky: Array, color: Array, cover: Array) -> Array:
    blended: Array = sky + (color - sky) * cover.clip(0, 1)[..., None]
    return blended


def disc(x: float, y: float, radius: float) -> Array:
    cover: Array = (radius - np.hypot(X - x, Y - y)) * HEIGHT * 0.7
    return cover


def halo(x: float, y: float, radius: float) -> Array:
    cover: Array = (1 - np.hypot(X - x, Y - y) / radius).clip(0, 1) ** 2
    return cover * above_horizon()


def above_horizon() -> Array:
    cover: Array = ((Y - HORIZON) * 14).clip(0, 1)
    return cover


def stars(sky: Array, seed: int, lowest: float) -> Array:
    chance = np.random.default_rng(seed).random(SHAPE)
    return over(sky, rgb("f0f4ff"), (chance - 0.997) / 0.003 * ((Y - lowest) * 5).clip(0, 0.8))


def clouds(sky: Array, seed: int, light: str, shade: str) -> Array:
    density = noise(SHAPE, (20, 7), seed)
    slope = (np.roll(density, -3, axis=0) - density) * 7 + 0.4
    return over(
        sky,
        ramp(slope, {0: shade, 1: light}),
        ((density - 0.57) * 12).clip(0, 0.8) * above_horizon(),
    )


def sunset() -> Array:
    sky = ramp(Y, {HORIZON: "ffb088", 0.7: "f88880", 0.84: "a058a8", 1: "403890"})
    sky = over(sky, rgb("ffe0a0"), halo(1.25, 0.7, 0.5))
    sky = over(
        sky, ramp(Y, {HORIZON: "ffb088", 0.66: "ffe8a0", 0.8: "fffbe0"}), disc(1.25, 0.7, 0.11)
    )
    return clouds(sky, 4, "ffc8a0", "9858a0")


def night() -> Array:
    sky = stars(ramp(Y, {HORIZON: "583890", 0.75: "282470", 1: "0c0c34"}), 5, 0.68)
    sky = over(sky, rgb("7890e0"), halo(1.3, 0.83, 0.35))
    moon = ramp(noise(SHAPE, (22, 55), 6, 3), {0.35: "b0bce8", 0.55: "f0f4ff"})
    return clouds(over(sky, moon, disc(1.3, 0.83, 0.085)), 7, "6860b8", "242060")


def space() -> Array:
    sky = ramp(Y, {HORIZON: "1c5068", 0.7: "102850", 1: "080820"})
    nebula = noise(SHAPE, (4, 7), 8, 5)
    sky = over(
        sky,
        ramp(nebula, {0.5: "302880", 0.7: "8040a8", 0.9: "f090b0"}),
        (nebula - 0.45) * 2.5 * above_horizon(),
    )
    sky = stars(sky, 9, HORIZON)
    x, y = X - 1.2, Y - 0.8
    along, across = x * 0.96 + y * 0.28, y * 0.96 - x * 0.28
    bands = ramp(
        np.sin(across * 70) + np.sin(across * 31), {-2: "c86848", 0: "f0a868", 2: "ffe0b0"}
    )
    planet = over(bands, rgb("181840"), np.hypot(x + 0.07, y - 0.06) * 6 - 0.45)
    sky = over(sky, planet, disc(1.2, 0.8, 0.14))
    orbit = np.hypot(along, across * 5)
    rings = np.interp(
        orbit, [0.18, 0.19, 0.24, 0.247, 0.255, 0.3, 0.31], [0, 0.8, 0.7, 0.1, 0.6, 0.4, 0]
    )
    return over(sky, rgb("f0d0b0"), rings * ((across < 0) | (disc(1.2, 0.8, 0.14) < 0.5)))


def build() -> None:
    for name, paint in (("SunsetSky", sunset), ("NightSky", night), ("SpaceSky", space)):
        with Model(name) as it:
            it.card(material(name, "unlit", texture=image(name, paint())), WIDTH / HEIGHT, 1)
