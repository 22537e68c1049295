"""Builds small scenes, and draws exported files with the `cerium` that $CERIUM names."""

import os
import subprocess
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import bpy
import numpy as np
from cerium_export.writer import export
from PIL import Image

FOLDER = Path(__file__).parents[1]
CERIUM = os.environ.get("CERIUM", str(FOLDER.parent / "target/debug/cerium"))


def add(kind: str, material: Any = None, name: str | None = None, **properties: Any) -> Any:
    """Adds a mesh primitive such as "cube"."""
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")()
    added = bpy.context.object
    added.name = name or added.name
    if material:
        added.data.materials.append(material)
    for key, value in properties.items():
        setattr(added, key, value)
    return added


def add_empty(name: str, **properties: Any) -> Any:
    empty = bpy.data.objects.new(name, None)
    bpy.context.collection.objects.link(empty)
    for key, value in properties.items():
        setattr(empty, key, value)
    return empty


class Nodes:
    """A new material with Blender's default nodes."""

    def __init__(self, color: tuple[float, ...] = (0.8, 0.8, 0.8, 1)) -> None:
        self.material = bpy.data.materials.new("Material")
        if bpy.app.version < (5, 0):
            self.material.use_nodes = True
        self.tree = self.material.node_tree
        self.inputs = self.tree.nodes["Principled BSDF"].inputs
        self.surface = self.tree.nodes["Material Output"].inputs["Surface"]
        self.inputs["Base Color"].default_value = color
        self.inputs["Alpha"].default_value = color[3]
        self.link = self.tree.links.new

    def add(self, kind: str, **properties: Any) -> Any:
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for key, value in properties.items():
            setattr(node, key, value)
        return node

    def texture(self, image: Any, **properties: Any) -> Any:
        node = self.add("TexImage", image=image, **properties)
        self.link(node.outputs["Color"], self.inputs["Base Color"])
        return node


def textured(image: Any, **properties: Any) -> Any:
    nodes = Nodes()
    nodes.texture(image, **properties)
    return nodes.material


def pattern(path: Path, alpha: bool = False) -> Any:
    """Saves and loads an image that looks different when flipped, turned or shifted."""
    y, x = np.mgrid[:32, :32]
    channels = [x * 8, y * 8, (x // 8 + y // 4) % 2 * 255, (x + 2 * y) % 32 * 8]
    Image.fromarray(np.dstack(channels[: 3 + alpha]).astype(np.uint8)).save(path)
    return bpy.data.images.load(str(path))


def exported(folder: Path, **options: bool) -> tuple[ElementTree.Element, list[str]]:
    """Writes scene.xml, and returns its root and the warnings."""
    warnings = export(bpy.context, folder / "scene.xml", **options)
    return ElementTree.parse(folder / "scene.xml").getroot(), warnings


def picture(model: Path) -> Any:
    output = model.with_name(f"{model.name}.png")
    plain = ["--shading", "lambert", "--aa", "off", "--shadows", "off", "--background", "203040"]
    subprocess.run([CERIUM, "render", model, "-o", output, "--size", "400x300", *plain], check=True)
    return np.asarray(Image.open(output).convert("RGB")).astype(int)
