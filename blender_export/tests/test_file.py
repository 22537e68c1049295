"""What a picture does not show: names, pivots, sharing, warnings and failures."""

import base64
import io
from operator import attrgetter
from pathlib import Path

import bpy
import numpy as np
import pytest
from cerium_export import decimals, meshes
from PIL import Image
from support import Nodes, add, add_empty, exported, pattern, picture, textured


def test_any_name_survives(tmp_path: Path) -> None:
    names = ["NULL", 'a<b>&"c"', "宇宙船", "a", "a ", " ", "tab\tand\nline", "it's ]]>"]
    parent = None
    for name in names:
        material = Nodes().material
        material.name = name
        parent = add("cube", material, name, parent=parent)
    root, warnings = exported(tmp_path)
    parents = {it.get("name"): it.get("parent") for it in root.iter("surface")}
    assert (parents, warnings) == (dict(zip(names, [None, *names], strict=False)), [])
    picture(tmp_path / "scene.xml")


def test_a_name_that_xml_cannot_hold_is_replaced(tmp_path: Path) -> None:
    add("cube", name="a\x01")
    add("cube", name="a\x02")
    root, warnings = exported(tmp_path)
    assert [it.get("name") for it in root] == ["a_", "a_.001"]
    assert warnings[0] == r"object 'a\x01': it is renamed 'a_'"


def test_selection_skips_a_parent_and_keeps_the_pivot(tmp_path: Path) -> None:
    top = add_empty("Top", location=(1, 0, 0))
    middle = add("cube", parent=top, location=(0, 2, 0))
    add("cube", name="Leaf", parent=middle, location=(0, 0, 3))
    top.select_set(True)
    root, _ = exported(tmp_path, selected_only=True)
    found = [(it.get("name"), it.get("parent"), it.findtext("model")) for it in root]
    assert found == [("Leaf", "Top", "1 2 3"), ("Top", None, "1 0 0")]


def test_an_image_is_embedded_once_and_unchanged(tmp_path: Path) -> None:
    first, second = pattern(tmp_path / "a.jpg"), pattern(tmp_path / "b.jpg")
    for image in (first, first, second):
        add("cube", textured(image))
    root, _ = exported(tmp_path)
    embedded = [base64.b64decode(it.text) for it in root.iter("image")]
    assert embedded == [(tmp_path / "a.jpg").read_bytes()]


def test_a_float_image_becomes_srgb(tmp_path: Path) -> None:
    image = bpy.data.images.new("Float", 1, 1, float_buffer=True)
    image.pixels = (0.2159, 0, 4, 1)
    add("cube", textured(image))
    root, _ = exported(tmp_path)
    png = Image.open(io.BytesIO(base64.b64decode(root.findtext("image"))))
    assert png.getpixel((0, 0)) == (128, 0, 255)
    assert list(bpy.data.images) == [image]


def test_emission_added_to_transparency_is_additive_even_in_a_group(tmp_path: Path) -> None:
    group = bpy.data.node_groups.new("Glow", "ShaderNodeTree")
    group.interface.new_socket("Tint", in_out="INPUT", socket_type="NodeSocketColor")
    group.interface.new_socket("Glow", in_out="OUTPUT", socket_type="NodeSocketShader")
    kinds = ["NodeGroupInput", "NodeReroute", "ShaderNodeEmission", "ShaderNodeAddShader"]
    chain = [group.nodes.new(kind) for kind in [*kinds, "NodeGroupOutput"]]
    for at, node in enumerate(chain[1:]):
        group.links.new(chain[at].outputs[0], node.inputs[0])
    group.links.new(group.nodes.new("ShaderNodeBsdfTransparent").outputs[0], chain[3].inputs[1])
    nodes = Nodes()
    glow = nodes.add("Group", node_tree=group)
    glow.inputs[0].default_value = (1, 0.5, 0, 1)
    nodes.link(glow.outputs[0], nodes.surface)
    add("plane", nodes.material)
    material = exported(tmp_path)[0].find("material")
    assert [material.get(key) for key in ("color", "alpha", "unlit")] == [
        "1 0.5 0 1",
        "add",
        "true",
    ]


def test_a_material_index_without_a_slot_takes_the_nearest(tmp_path: Path) -> None:
    first, last = Nodes().material, Nodes().material
    mesh = add("cube", first).data
    mesh.materials.append(last)
    indices = mesh.attributes.new("material_index", "INT", "FACE")
    indices.data.foreach_set("value", [-5, -1, 0, 1, 2, 70000])
    parts = exported(tmp_path)[0].iter("part")
    found = [(it.get("material"), len(it.findtext("index").split())) for it in parts]
    assert found == [(first.name, 18), (last.name, 18)]


def test_a_text_is_exported_once(tmp_path: Path) -> None:
    bpy.ops.object.text_add()
    assert len(list(exported(tmp_path)[0].iter("part"))) == 1


def test_edit_mode_is_exported_as_it_is_seen(tmp_path: Path) -> None:
    add("plane", textured(pattern(tmp_path / "a.png")))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.subdivide()
    part = exported(tmp_path)[0].find("surface/part")
    assert (part.get("size"), len(set(part.findtext("texture").split()))) == ("9", 3)


def test_what_is_left_out_is_reported(tmp_path: Path) -> None:
    bpy.ops.object.light_add()
    bpy.ops.object.camera_add()
    add("cube", name="Moving").keyframe_insert("location")
    add("cube", name="Hidden").hide_set(True)
    add("circle", name="Wire")
    add("cube", name="Broken").data.vertices[0].co.x = float("nan")
    noisy = Nodes()
    noisy.link(noisy.add("TexNoise").outputs["Color"], noisy.inputs["Base Color"])
    noisy.link(noisy.add("Bump").outputs[0], noisy.inputs["Normal"])
    add("cube", noisy.material)
    uv_layers = add("cube", textured(pattern(tmp_path / "lost.png")), "Bare").data.uv_layers
    uv_layers.remove(uv_layers[0])
    (tmp_path / "lost.png").unlink()

    report = "\n".join(exported(tmp_path)[1])
    for expected in [
        "no light objects",
        "no camera objects",
        "'Moving': its animation",
        "'Hidden': it is hidden",
        "'Wire': its loose edges",
        "'Broken': faces whose coordinates are vast or not finite",
        "Noise Texture node",
        "bump map",
        "'Bare': it has no UV map",
        "'lost.png': it cannot be read",
    ]:
        assert expected in report
    picture(tmp_path / "scene.xml")


def test_a_failure_leaves_the_old_file(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def fail(*_: object) -> None:
        raise MemoryError

    add("cube")
    (tmp_path / "scene.xml").write_text("old")
    monkeypatch.setattr(meshes, "parts", fail)
    with pytest.raises(MemoryError):
        exported(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("places", [0, 1, 4, 7])
def test_numbers_are_written_as_numpy_writes_them_one_by_one(places: int) -> None:
    random = np.random.default_rng(places)
    rows = random.normal(size=(500, 3)) * 10.0 ** random.integers(-8, 7, (500, 3))
    rows[0] = (-0.0, 9_999_999.99999999, 100)
    words = [
        [np.format_float_positional(it + 0.0, trim="-") for it in row] for row in rows.round(places)
    ]
    assert decimals.lines(rows, places) == "".join(" ".join(row) + "\n" for row in words)


@pytest.mark.parametrize("add_owner", ["mesh.primitive_plane_add", "object.text_add"])
def test_geometry_nodes_give_their_mesh_and_each_instance_once(
    add_owner: str, tmp_path: Path
) -> None:
    attrgetter(add_owner)(bpy.ops)()
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    kinds = ["MeshGrid", "MeshCube", "InstanceOnPoints", "JoinGeometry"]
    grid, cube, scatter, join = (tree.nodes.new(f"GeometryNode{kind}") for kind in kinds)
    tree.links.new(grid.outputs[0], scatter.inputs["Points"])
    tree.links.new(cube.outputs[0], scatter.inputs["Instance"])
    for node in (grid, scatter):
        tree.links.new(node.outputs[0], join.inputs[0])
    tree.links.new(join.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    bpy.context.object.modifiers.new("Scatter", "NODES").node_group = tree
    assert sorted(triangle_counts(tmp_path)) == [8] + [12] * 9


def test_metaballs_and_bevelled_curves_are_exported_once(tmp_path: Path) -> None:
    bpy.ops.object.metaball_add()
    bpy.ops.object.metaball_add(location=(1, 0, 0))
    bpy.ops.curve.primitive_bezier_circle_add()
    bpy.context.object.data.bevel_depth = 0.1
    assert len(triangle_counts(tmp_path)) == 2


def triangle_counts(folder: Path) -> list[int]:
    return [len(it.text.split()) // 3 for it in exported(folder)[0].iter("index")]
