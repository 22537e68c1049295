"""Reduces a material's nodes to what Cerium draws: a colour x an image x vertex colours."""

from dataclasses import dataclass, field
from typing import Any

import bpy
from mathutils import Euler, Matrix

from .report import Warn
from .sockets import Socket, source

_WRAPS = {"REPEAT": "repeat", "EXTEND": "clamp", "CLIP": "clamp", "MIRROR": "mirror"}
# Inputs of the Principled BSDF that the format lacks, and that do nothing while they are 0.
_EFFECTS = ("Transmission Weight", "Subsurface Weight", "Coat Weight", "Sheen Weight")


@dataclass
class Material:
    """The attributes of a <material>, and which of a mesh's data it reads."""

    color: list[float] = field(default_factory=lambda: [1.0] * 4)
    image: Any | None = None
    wrap: str = "clamp"
    filter: str = "linear"
    alpha: str = "opaque"
    cutoff: float | None = None
    two_sided: bool = True
    unlit: bool = False
    metallic: float = 0.0
    roughness: float = 1.0
    emissive: tuple[float, ...] = (0.0, 0.0, 0.0)
    # An empty name stands for the mesh's default layer.
    uv_layer: str = ""
    uv_matrix: Any = field(default_factory=lambda: Matrix.Identity(4))
    color_layer: str | None = None


def read(material: Any, warn: Warn) -> Material:
    result = Material(two_sided=not material.use_backface_culling)
    tree = material.node_tree if _uses_nodes(material) else None
    output = tree and tree.get_output_node("EEVEE")
    if output and output.inputs["Surface"].is_linked:
        reader = _Reader(result, warn)
        reader.shader(source(output.inputs["Surface"]))
        reader.check_image_alpha()
        if output.inputs["Displacement"].is_linked or output.inputs["Volume"].is_linked:
            warn("its volume and displacement are left out")
    else:
        result.color = list(material.diffuse_color)
        result.metallic, result.roughness = material.metallic, material.roughness
    if result.alpha == "opaque" and result.color[3] < 1:
        result.alpha = "blend"
    return result


def _uses_nodes(material: Any) -> bool:
    # From Blender 5.0 every material does, and to ask is deprecated.
    return bool(bpy.app.version >= (5, 0) or material.use_nodes)


class _Reader:
    """Multiplies what it finds into one material."""

    def __init__(self, material: Material, warn: Warn) -> None:
        self.material = material
        self.warn = warn
        self.reads_image_alpha = False

    def shader(self, shader: Socket) -> None:
        material = self.material
        match shader.kind:
            case "BSDF_PRINCIPLED":
                self.principled(shader)
            case "BSDF_DIFFUSE":
                self.color(shader.input("Color"))
            case "EMISSION" | "BACKGROUND":
                material.unlit = True
                self.color(shader.input("Color"))
                self.tint([self.number(shader, "Strength")] * 3)
            case "BSDF_TRANSPARENT":
                material.unlit, material.alpha = True, "multiply"
                self.color(shader.input("Color"))
            case "MIX_SHADER" if shader.input(1).kind == "BSDF_TRANSPARENT":
                self.shader(shader.input(2))
                self.alpha(shader.input(0))
            case "ADD_SHADER" if glow := _beside_transparency(shader):
                self.shader(glow)
                material.alpha = "add"
            case "MIX_SHADER" | "ADD_SHADER":
                self.warn("of its two mixed shaders, only the first is exported")
                self.shader(shader.input(1 if shader.kind == "MIX_SHADER" else 0))
            case _ if shader.raw.type != "SHADER":
                material.unlit = True
                self.color(shader)
            case "CONSTANT":
                self.warn("a shader input is not connected")
            case _:
                self.warn(f"its {shader.node.bl_label} shader is exported as a plain surface")
                if "Color" in shader.node.inputs:
                    self.color(shader.input("Color"))

    def principled(self, shader: Socket) -> None:
        material = self.material
        self.color(shader.input("Base Color"))
        self.alpha(shader.input("Alpha"))
        material.metallic = self.number(shader, "Metallic")
        material.roughness = self.number(shader, "Roughness")
        if strength := self.number(shader, "Emission Strength"):
            emission = shader.input("Emission Color")
            if emission.kind == "CONSTANT":
                material.emissive = tuple(strength * level for level in emission.constant(3))
            else:
                self.warn("the nodes of its Emission Color are left out")
        if shader.input("Normal").kind != "CONSTANT":
            self.warn("its normal or bump map is left out")
        for effect in _EFFECTS:
            if self.number(shader, effect):
                self.warn(f"its {effect} is left out")

    def number(self, shader: Socket, name: str) -> float:
        socket = shader.input(name)
        if socket.kind == "CONSTANT":
            return socket.constant(1)[0]
        self.warn(f"the nodes of its {name} are left out")
        return float(shader.node.inputs[name].default_value)

    def tint(self, levels: Any) -> None:
        for channel, level in enumerate(levels):
            self.material.color[channel] *= level

    def color(self, socket: Socket) -> None:
        if socket.kind == "CONSTANT":
            self.tint(socket.constant(3))
        elif factors := _factors(socket):
            for factor in factors:
                self.color(factor)
        elif socket.raw.identifier != "Color" or not self.varying(socket):
            self.warn(f"the {socket.node.bl_label} node of its colour is left out: bake it")

    def alpha(self, socket: Socket) -> None:
        material = self.material
        if socket.kind == "CONSTANT":
            material.color[3] *= socket.constant(1)[0]
        elif factors := _factors(socket):
            for factor in factors:
                self.alpha(factor)
        elif clip := _clip(socket):
            tested, material.cutoff = clip
            material.alpha = "mask"
            self.alpha(tested)
        elif socket.raw.identifier == "Alpha" and self.is_in_color(socket):
            self.reads_image_alpha |= socket.kind == "TEX_IMAGE"
            if material.alpha == "opaque":
                material.alpha = "blend"
        else:
            self.warn("its alpha is left out: only that of its colour's image or attribute is kept")

    def is_in_color(self, socket: Socket) -> bool:
        if socket.kind == "TEX_IMAGE":
            return bool(socket.node.image == self.material.image)
        layer = _color_layer(socket)
        return layer is not None and layer == self.material.color_layer

    def varying(self, socket: Socket) -> bool:
        """Takes an image or vertex colours, if there is room for them."""
        material, layer = self.material, _color_layer(socket)
        if layer is not None and material.color_layer is None:
            material.color_layer = layer
            return True
        node = socket.node
        if socket.kind != "TEX_IMAGE" or node.image is None or material.image is not None:
            return False
        material.image, material.wrap = node.image, _WRAPS[node.extension]
        material.filter = "nearest" if node.interpolation == "Closest" else "linear"
        if node.extension == "CLIP" or node.projection != "FLAT":
            self.warn("its image can only be projected flat, and repeated, mirrored or extended")
        self.coordinates(socket.input("Vector"))
        return True

    def coordinates(self, socket: Socket) -> None:
        if socket.kind == "UVMAP":
            self.material.uv_layer = socket.node.uv_map
        elif socket.kind == "MAPPING" and (matrix := _mapping(socket)):
            self.material.uv_matrix @= matrix
            self.coordinates(socket.input("Vector"))
        elif socket.kind != "CONSTANT" and socket.raw.identifier != "UV":
            self.warn(f"its image is placed by UVs, and not by its {socket.node.bl_label} node")

    def check_image_alpha(self) -> None:
        material = self.material
        has_alpha = material.image and material.image.depth in {32, 64, 128}
        is_blended = material.alpha == "blend" or material.color[3] < 1
        if has_alpha and is_blended and not self.reads_image_alpha:
            self.warn("the alpha of its image will apply, although it is not connected")


def _beside_transparency(add: Socket) -> Socket | None:
    first, second = add.input(0), add.input(1)
    if first.kind == "BSDF_TRANSPARENT":
        return second
    return first if second.kind == "BSDF_TRANSPARENT" else None


def _color_layer(socket: Socket) -> str | None:
    if socket.kind == "VERTEX_COLOR":
        return str(socket.node.layer_name)
    is_attribute = socket.kind == "ATTRIBUTE" and socket.node.attribute_type == "GEOMETRY"
    return str(socket.node.attribute_name) if is_attribute else None


def _is_math(socket: Socket, operation: str) -> bool:
    return socket.kind == "MATH" and socket.node.operation == operation


def _is_one(socket: Socket) -> bool:
    return socket.kind == "CONSTANT" and socket.constant(1) == (1,)


def _factors(socket: Socket) -> tuple[Socket, Socket] | None:
    """The two values that `socket` is the product of."""
    if _is_math(socket, "MULTIPLY"):
        return socket.input(0), socket.input(1)
    is_mix = socket.kind in {"MIX", "MIX_RGB"} and socket.raw.type == "RGBA"
    if is_mix and socket.node.blend_type == "MULTIPLY" and _is_one(socket.input(0)):
        first, second = ("A_Color", "B_Color") if socket.kind == "MIX" else ("Color1", "Color2")
        return socket.input(first), socket.input(second)
    return None


def _clip(socket: Socket) -> tuple[Socket, float] | None:
    """The value and the cutoff of round(x), x > cutoff, or 1 - (x < cutoff)."""
    if _is_math(socket, "ROUND"):
        return socket.input(0), 0.5
    comparison = "GREATER_THAN"
    if _is_math(socket, "SUBTRACT") and _is_one(socket.input(0)):
        socket, comparison = socket.input(1), "LESS_THAN"
    if _is_math(socket, comparison) and socket.input(1).kind == "CONSTANT":
        return socket.input(0), socket.input(1).constant(1)[0]
    return None


def _mapping(socket: Socket) -> Any | None:
    kind = socket.node.vector_type
    inputs = [socket.input(name) for name in ("Location", "Rotation", "Scale")]
    if kind == "NORMAL" or any(it.kind != "CONSTANT" for it in inputs):
        return None
    location, rotation, scale = (it.constant(3) for it in inputs)
    matrix = Matrix.LocRotScale(None if kind == "VECTOR" else location, Euler(rotation), scale)
    return matrix.inverted_safe() if kind == "TEXTURE" else matrix
