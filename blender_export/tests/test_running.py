"""The two ways in which users run the exporter, each in a Blender of its own."""

import os
import subprocess
import sys
from pathlib import Path

import bpy
from support import FOLDER, add, exported

INSTALL_AND_EXPORT = """
import os, bpy
bpy.ops.extensions.package_install_files(
    filepath=os.path.abspath("cerium_export.zip"), repo="user_default", enable_on_install=True)
bpy.ops.wm.open_mainfile(filepath=os.path.abspath("scene.blend"))
items = bpy.types.TOPBAR_MT_file_export.draw._draw_funcs
assert any(item.__module__ == "bl_ext.user_default.cerium_export" for item in items)
assert bpy.ops.export_scene.cerium(filepath=os.path.abspath("out.xml")) == {"FINISHED"}
"""


def python(folder: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    (folder / "profile").mkdir(exist_ok=True)
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(folder / "profile")}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def save_scene(folder: Path) -> bytes:
    """Writes scene.blend, and returns the XML that it should give."""
    add("monkey")
    bpy.ops.object.light_add()
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scene.blend"))
    exported(folder)
    return (folder / "scene.xml").read_bytes()


def test_the_zip_installs_and_exports(tmp_path: Path) -> None:
    expected = save_scene(tmp_path)
    python(tmp_path, "-m", "zipfile", "-c", "cerium_export.zip", FOLDER / "cerium_export")
    run = python(tmp_path, "-c", INSTALL_AND_EXPORT)
    assert run.returncode == 0, run.stdout + run.stderr
    assert (tmp_path / "out.xml").read_bytes() == expected
    assert "no light objects" in run.stdout + run.stderr


def test_the_command_line_exports_and_warns(tmp_path: Path) -> None:
    expected = save_scene(tmp_path)
    run = python(tmp_path, FOLDER / "export.py", "--", "scene.blend", "out.xml")
    assert run.returncode == 0, run.stderr
    assert (tmp_path / "out.xml").read_bytes() == expected
    assert "warning: object 'Point': the format has no light" in run.stderr


def test_the_command_line_names_a_bad_file(tmp_path: Path) -> None:
    save_scene(tmp_path)
    for blend, xml, bad in [
        ("scene.xml", "a.xml", "scene.xml"),
        ("scene.blend", "no/a.xml", "no/"),
    ]:
        run = python(tmp_path, FOLDER / "export.py", blend, xml)
        assert run.returncode == 1
        assert f"error: {bad}" in run.stderr
