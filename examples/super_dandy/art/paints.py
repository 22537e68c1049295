"""The palette, and the kinds of material."""

from functools import cache
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

IVORY, GOLD, SCARLET, INK = "fff6e8", "ffc23d", "f0364a", "241c3c"
STEEL, SLATE, PLUM = "c3c8e6", "6a6c9c", "8a4fd8"
LIME, TEAL, ORANGE = "a8e838", "22c9b8", "ff7f2e"
CYAN, PINK, WHITE = "5cf2ff", "ff2d95", "ffffff"


def rgb(color: str) -> Array:
    return np.frombuffer(bytes.fromhex(color), np.uint8) / 255


def linear(levels: Array) -> Array:
    return np.where(levels < 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def image(name: str, pixels: Array) -> Any:
    """From rows of sRGB or sRGBA, the bottom one first."""
    height, width, channels = pixels.shape
    result = bpy.data.images.new(name, width, height, alpha=channels == 4)
    rgba = np.ones((height, width, 4), np.float32)
    rgba[..., :channels] = pixels.clip(0, 1)
    result.pixels.foreach_set(rgba.ravel())
    return result


def material(name: str, kind: str, color: str = WHITE, texture: Any = None) -> Any:
    """`kind` is "lit", "unlit", "add" (a glow) or "blend" (unlit, by the texture's alpha)."""
    result = bpy.data.materials.new(name)
    result.use_nodes = result.use_backface_culling = True
    nodes, link = result.node_tree.nodes, result.node_tree.links.new
    shader = nodes.new("ShaderNodeBsdfDiffuse" if kind == "lit" else "ShaderNodeEmission")
    shader.inputs["Color"].default_value = (*linear(rgb(color)), 1)
    if texture:
        sample, tint = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeMixRGB")
        sample.image, tint.blend_type = texture, "MULTIPLY"
        tint.inputs[0].default_value = 1
        tint.inputs[2].default_value = shader.inputs["Color"].default_value
        link(sample.outputs["Color"], tint.inputs[1])
        link(tint.outputs[0], shader.inputs["Color"])
    if kind in {"add", "blend"}:
        mix = nodes.new("ShaderNodeAddShader" if kind == "add" else "ShaderNodeMixShader")
        link(nodes.new("ShaderNodeBsdfTransparent").outputs[0], mix.inputs[-2])
        link(shader.outputs[0], mix.inputs[-1])
        if kind == "blend":
            link(sample.outputs["Alpha"], mix.inputs[0])
        shader = mix
    link(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
    return result


@cache
def lit(color: str) -> Any:
    return material(f"Lit {color}", "lit", color)


@cache
def neon(color: str) -> Any:
    return material(f"Neon {color}", "unlit", color)


@cache
def glow(color: str) -> Any:
    """A soft spot of added light."""
    return material(f"Glow {color}", "add", color, _spot())


@cache
def _spot() -> Any:
    return image("Spot", np.dstack([(1 - radii(64).clip(0, 1)) ** 1.8] * 3))


def radii(side: int) -> Array:
    """Each texel's distance from the middle of a square, which is 1 just inside its edges."""
    axis = np.linspace(-1.03, 1.03, side)
    distances: Array = np.hypot(*np.meshgrid(axis, axis))
    return distances


def ramp(at: Array, stops: dict[float, str]) -> Array:
    """The colours of a gradient."""
    colors = np.array([rgb(color) for color in stops.values()])
    return np.stack([np.interp(at, list(stops), channel) for channel in colors.T], axis=-1)


def noise(shape: tuple[int, int], cells: tuple[int, int], seed: int, octaves: int = 4) -> Array:
    """Smooth noise of about 0 to 1, which tiles."""
    random, total = np.random.default_rng(seed), np.zeros(shape)
    for octave in range(octaves):
        layer = random.random([count << octave for count in cells])
        for size in shape:
            at = np.arange(size) * len(layer) / size
            below, part = at.astype(int), (at % 1)[:, None]
            weight = part * part * (3 - 2 * part)
            layer = (layer[below] * (1 - weight) + layer[(below + 1) % len(layer)] * weight).T
        total += (layer - 0.5) / 2**octave
    return total * 0.75 + 0.5
