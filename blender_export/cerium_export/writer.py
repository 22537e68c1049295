"""Writes version 2 of Cerium's XML, one surface at a time."""

import base64
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO
from xml.sax.saxutils import quoteattr

from . import decimals, images, materials, meshes, scene
from .materials import Material
from .report import Names, Report

_ROWS_AT_ONCE = 1 << 14


def export(context: Any, path: Path, *, selected_only: bool = False) -> list[str]:
    """Writes the file whole or not at all, and returns what the user should be warned of."""
    report = Report()
    path = path.resolve()
    draft = path.with_name(f".cerium-{os.getpid()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            file.write('<?xml version="1.0" encoding="UTF-8"?>\n<OBJECT-3D version="2">\n')
            writer = _Writer(file, report)
            for surface in scene.surfaces(context, selected_only, report):
                writer.surface(surface)
            writer.materials_and_images()
            file.write("</OBJECT-3D>\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return report.warnings()


class _Writer:
    def __init__(self, file: TextIO, report: Report) -> None:
        self.file = file
        self.report = report
        self.material_names = Names()
        self.materials: dict[Any, tuple[str, Material]] = {}

    def surface(self, surface: scene.Surface) -> None:
        attributes = _attributes(name=surface.name, prim="Triangle", parent=surface.parent)
        self.file.write(f"  <surface{attributes}>\n")
        self.file.write(f"    <model>{_numbers(surface.matrix.translation)}</model>\n")
        if surface.body is not None:
            try:
                self.parts(surface, surface.body, surface.body.to_mesh())
            finally:
                surface.body.to_mesh_clear()
        self.file.write("  </surface>\n")

    def parts(self, surface: scene.Surface, body: Any, mesh: Any | None) -> None:
        def material_in(slot: int) -> tuple[str | None, Material]:
            material = slots[slot].material if slots else None
            return (
                self.material(material.original) if material else (None, Material(color_layer=""))
            )

        if mesh is None:
            return
        slots = body.material_slots
        for part in meshes.parts(
            mesh, surface.matrix, len(slots), lambda it: material_in(it)[1], surface.warn
        ):
            size = str(len(part.tables["coordinate"].rows))
            attributes = _attributes(material=material_in(part.slot)[0], size=size)
            self.file.write(f"    <part{attributes}>\n")
            for tag, table in part.tables.items():
                self.table(tag, table)
            self.file.write("    </part>\n")

    def table(self, tag: str, table: meshes.Table) -> None:
        self.file.write(f"      <{tag}>\n")
        for start in range(0, len(table.rows), _ROWS_AT_ONCE):
            self.file.write(decimals.lines(table.rows[start : start + _ROWS_AT_ONCE], table.places))
        self.file.write(f"      </{tag}>\n")

    def material(self, original: Any) -> tuple[str, Material]:
        if original not in self.materials:
            material = materials.read(original, self.report.about("material", original.name))
            self.materials[original] = self.material_names.claim(original.name), material
        return self.materials[original]

    def materials_and_images(self) -> None:
        used = dict.fromkeys(it.image for _, it in self.materials.values() if it.image)
        unique = Names()
        # By content, since Blender often holds one file under several names.
        embedded: dict[bytes, str] = {}
        image_names = {}
        for image in used:
            if content := images.encode(image, self.report.about("image", image.name)):
                if content not in embedded:
                    embedded[content] = unique.claim(image.name)
                image_names[image] = embedded[content]

        for name, material in self.materials.values():
            attributes = _material_attributes(name, material, image_names.get(material.image))
            self.file.write(f"  <material{attributes}/>\n")
        for content, name in embedded.items():
            text = base64.encodebytes(content).decode()
            self.file.write(f"  <image{_attributes(name=name)}>\n{text}  </image>\n")


def _material_attributes(name: str, material: Material, image: str | None) -> str:
    def fractions(*levels: float) -> str:
        return _numbers(min(max(level, 0.0), 1.0) for level in levels)

    emissive = [max(level, 0.0) for level in material.emissive]
    return _attributes(
        name=name,
        color=fractions(*material.color),
        image=image,
        wrap=image and material.wrap,
        filter=image and material.filter,
        alpha=material.alpha,
        cutoff=fractions(material.cutoff or 0) if material.alpha == "mask" else None,
        sides="2" if material.two_sided else "1",
        unlit="true" if material.unlit else None,
        metallic=fractions(material.metallic),
        roughness=fractions(material.roughness),
        emissive=_numbers(emissive) if any(emissive) else None,
    )


def _attributes(**values: str | None) -> str:
    return "".join(f" {key}={quoteattr(it)}" for key, it in values.items() if it is not None)


def _numbers(numbers: Iterable[float]) -> str:
    return " ".join(f"{number + 0.0:.7g}" for number in numbers)
