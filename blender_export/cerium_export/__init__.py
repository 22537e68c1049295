"""File > Export > Cerium XML.

`scene` chooses the objects, `materials` reads node trees through `sockets`, `meshes` and `images`
gather the data, and `writer` puts it in the file. Each tells a `Report` what it had to leave out.
"""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from .writer import export


class ExportCerium(bpy.types.Operator, ExportHelper):
    """Export the visible objects as Cerium's XML"""

    bl_idname = "export_scene.cerium"
    bl_label = "Export Cerium XML"
    filename_ext = ".xml"

    # Blender declares properties by annotations, which are not types.
    filter_glob: StringProperty(default="*.xml", options={"HIDDEN"})  # type: ignore[valid-type]
    use_selection: BoolProperty(  # type: ignore[valid-type]
        name="Selection Only", description="Export only the selected objects"
    )

    def execute(self, context: Any) -> set[str]:
        try:
            warnings = export(context, Path(self.filepath), selected_only=self.use_selection)
        except OSError as error:
            self.report({"ERROR"}, f"Cannot write {self.filepath}: {error.strerror}")
            return {"CANCELLED"}
        for warning in warnings:
            self.report({"WARNING"}, warning)
        if len(warnings) > 1:
            # The status bar shows only the last report.
            self.report({"WARNING"}, f"Exported with {len(warnings)} warnings: see the Info editor")
        return {"FINISHED"}


def draw_menu_item(menu: Any, _context: Any) -> None:
    menu.layout.operator(ExportCerium.bl_idname, text="Cerium XML (.xml)")


def register() -> None:
    bpy.utils.register_class(ExportCerium)
    bpy.types.TOPBAR_MT_file_export.append(draw_menu_item)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(draw_menu_item)
    bpy.utils.unregister_class(ExportCerium)
