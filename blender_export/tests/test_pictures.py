"""A scene gives the same picture by way of the add-on as by way of Blender's glTF exporter."""

from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np
import pytest
from support import Nodes, add, add_empty, exported, pattern, picture, textured


def hierarchy(_: Path) -> None:
    root = add_empty("NULL", location=(1, 0, 0.5), rotation_euler=(0.3, 0.2, 1), scale=(1, 2, 0.7))
    arm = add("cone", Nodes((1, 0.2, 0, 1)).material, 'a<b>&"c"', parent=root, location=(0, 1, 0))
    add("monkey", None, "猿", parent=arm, location=(2, 0, 1), rotation_euler=(0, 1, 0))


def mirrored_and_stretched(_: Path) -> None:
    material = Nodes((0.1, 0.6, 1, 1)).material
    material.use_backface_culling = True
    for at, scale in enumerate([(-1, 1, 1), (0.4, 1, 2), (-1, -0.5, -2)]):
        add("monkey", material, scale=scale, location=(at * 2.5, 0, 0))
        # The XML's normals are of unit length after scaling and glTF's before, so they blend
        # differently between vertices, unless the mesh is fine.
        ball = add("uv_sphere", material, scale=scale, location=(at * 2.5 + 2, -2, -2))
        ball.modifiers.new("Fine", "SUBSURF")
        ball.data.shade_smooth()
    add("cube", material, scale=(1, -1, 0.5), location=(0, -3, 0))


def one_sided_faces(_: Path) -> None:
    for at, (culls, turn) in enumerate([(True, 0), (True, 3), (False, 3)]):
        material = Nodes((1, at / 2, 0, 1)).material
        material.use_backface_culling = culls
        add("plane", material, location=(at * 2.5, 0, 0), rotation_euler=(turn, 0, 0))


def modifiers_and_sharp_edges(_: Path) -> None:
    cylinder = add("cylinder")
    cylinder.data.shade_smooth()
    cylinder.data.set_sharp_from_angle(angle=0.5)
    cylinder.modifiers.new("Row", "ARRAY")
    add("cube", location=(0, -3, 0)).modifiers.new("Round", "SUBSURF")
    bpy.ops.object.text_add(location=(2, -3, 0))
    bpy.context.object.data.extrude = 0.2


def several_materials(folder: Path) -> None:
    sphere = add("uv_sphere", Nodes((1, 0, 0, 1)).material)
    sphere.data.materials.append(textured(pattern(folder / "a.png")))
    sphere.data.materials.append(None)
    for face in sphere.data.polygons:
        face.material_index = face.index // 7 % 3


def image_sources(folder: Path) -> None:
    packed = pattern(folder / "packed.png")
    packed.pack()
    (folder / "packed.png").unlink()
    generated = bpy.data.images.new("Generated", 64, 64)
    generated.generated_type = "COLOR_GRID"
    painted = pattern(folder / "painted.png")
    painted.pixels[:2048] = [1.0] * 2048
    others = [pattern(folder / name) for name in ("disk.png", "disk.jpg", "disk.tga")]
    for at, image in enumerate([packed, generated, painted, *others]):
        add("plane", textured(image), location=(at % 3 * 2.2, at // 3 * 2.2, 0))


def wrapping_and_mapping(folder: Path) -> None:
    image = pattern(folder / "a.png")
    for at, extension in enumerate(["REPEAT", "EXTEND", "MIRROR"]):
        nodes = Nodes()
        mapping = nodes.add("Mapping")
        mapping.inputs["Scale"].default_value = (2, 2, 1)
        mapping.inputs["Location"].default_value = (-0.3, 0.2, 0)
        mapping.inputs["Rotation"].default_value = (0, 0, 0.4)
        nodes.link(nodes.add("UVMap", uv_map="Second").outputs[0], mapping.inputs["Vector"])
        nodes.link(mapping.outputs[0], nodes.texture(image, extension=extension).inputs[0])
        mesh = add("plane", nodes.material, location=(at * 2.2, 0, 0)).data
        for corner in mesh.uv_layers.new(name="Second").uv:
            corner.vector = corner.vector.yx


def transparency(folder: Path) -> None:
    image = pattern(folder / "a.png", alpha=True)
    blended, masked = Nodes(), Nodes()
    blended.link(blended.texture(image).outputs["Alpha"], blended.inputs["Alpha"])
    clip = masked.add("Math", operation="GREATER_THAN")
    clip.inputs[1].default_value = 0.3
    masked.link(masked.texture(image).outputs["Alpha"], clip.inputs[0])
    masked.link(clip.outputs[0], masked.inputs["Alpha"])
    add("plane", scale=(4, 1, 1), location=(2.2, 0.5, -1))
    for at, nodes in enumerate([blended, masked, Nodes((0, 1, 0, 0.4))]):
        add("plane", nodes.material, location=(at * 2.2, 0, 0))


def vertex_colours_and_unlit(folder: Path) -> None:
    tinted, unlit = Nodes(), Nodes()
    mix = tinted.add("Mix", data_type="RGBA", blend_type="MULTIPLY")
    mix.inputs[0].default_value = 1
    tinted.link(tinted.texture(pattern(folder / "a.png")).outputs["Color"], mix.inputs[6])
    tinted.link(tinted.add("VertexColor", layer_name="Paint").outputs["Color"], mix.inputs[7])
    tinted.link(mix.outputs[2], tinted.inputs["Base Color"])
    mesh = add("cube", tinted.material).data
    for at, it in enumerate(mesh.color_attributes.new("Paint", "FLOAT_COLOR", "POINT").data):
        it.color = (at % 2, at / 7, 1, 1)
    unlit.link(unlit.add("RGB").outputs[0], unlit.surface)
    add("cone", unlit.material, location=(3, 0, 0))


def instances(_: Path) -> None:
    collection = bpy.data.collections.new("Kit")
    cone = add("cone", Nodes((0, 1, 0, 1)).material, location=(0, 0, 1))
    bpy.context.collection.objects.unlink(cone)
    collection.objects.link(cone)
    for at in range(3):
        place = {"location": (at * 2.5, 0, 0), "rotation_euler": (at, 0, 0)}
        add_empty("Copy", instance_type="COLLECTION", instance_collection=collection, **place)


SCENES = [
    hierarchy,
    mirrored_and_stretched,
    one_sided_faces,
    modifiers_and_sharp_edges,
    several_materials,
    image_sources,
    wrapping_and_mapping,
    transparency,
    vertex_colours_and_unlit,
    instances,
]


@pytest.mark.parametrize("build", SCENES)
def test_the_picture_is_that_of_the_gltf_export(
    build: Callable[[Path], None], tmp_path: Path
) -> None:
    build(tmp_path)
    _, warnings = exported(tmp_path)
    assert warnings == []
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "scene.glb"), export_apply=True)
    ours, theirs = picture(tmp_path / "scene.xml"), picture(tmp_path / "scene.glb")

    covered = (theirs != theirs[0, 0]).any(axis=2).sum()
    assert covered > 5000
    # Rounding moves a few edges by a pixel, and a few colours by a level or two.
    different = (np.abs(ours - theirs).max(axis=2) > 3).sum()
    assert different < covered / 500
