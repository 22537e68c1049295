"""Times the export of a million triangles beside Blender's own glTF exporter.

python benchmark.py     # where `pip install bpy` has been run
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy
import numpy as np
from cerium_export.writer import export


def build_scene(smooth: bool, materials: int) -> int:
    """A textured, rippled sheet, in stripes. Returns the number of its triangles."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=708, y_subdivisions=708)
    sheet = bpy.context.object
    sheet.modifiers.new("Ripples", "WAVE").width = 0.2
    bpy.ops.object.modifier_apply(modifier="Ripples")
    if smooth:
        sheet.data.shade_smooth()
    material = bpy.data.materials.new("Grid")
    material.use_nodes = True
    nodes = material.node_tree.nodes
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("Grid", 256, 256)
    material.node_tree.links.new(texture.outputs[0], nodes["Principled BSDF"].inputs[0])
    for _ in range(materials):
        sheet.data.materials.append(material.copy())
    faces = len(sheet.data.polygons)
    sheet.data.polygons.foreach_set("material_index", np.arange(faces) * materials // faces)
    return len(sheet.data.loop_triangles)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def main() -> None:
    lines = [f"Blender {bpy.app.version_string}"]
    with tempfile.TemporaryDirectory() as folder:
        xml, glb = Path(folder, "sheet.xml"), Path(folder, "sheet.glb")
        for smooth, materials in [(True, 1), (False, 1), (True, 50)]:
            triangles = build_scene(smooth, materials)
            theirs = seconds(partial(bpy.ops.export_scene.gltf, filepath=str(glb)))
            ours = seconds(partial(export, bpy.context, xml))
            lines.append(
                f"{triangles} {'smooth' if smooth else 'flat'} triangles in {materials} parts: "
                f"XML {ours:.2f} s ({xml.stat().st_size / 1e6:.0f} MB), "
                f"glTF {theirs:.2f} s ({glb.stat().st_size / 1e6:.0f} MB), {ours / theirs:.2f}x"
            )
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
