"""Builds faceted models out of a few simple solids."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import cos, pi, sin, tau
from typing import Any, Self

import bmesh
import bpy
from mathutils import Matrix, Vector

Point = Sequence[float]
ORIGIN = (0, 0, 0)


class Model:
    """One object. Its solids are placed about its pivot, and its pivot about its parent's."""

    def __init__(self, name: str, parent: "Model | None" = None, pivot: Point = ORIGIN) -> None:
        self.mesh = bmesh.new()
        self.uvs = self.mesh.loops.layers.uv.new()
        self.paints: list[Any] = []
        self.object = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        self.object.parent, self.object.location = parent and parent.object, pivot
        bpy.context.collection.objects.link(self.object)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        bmesh.ops.triangulate(self.mesh, faces=self.mesh.faces)
        self.mesh.to_mesh(self.object.data)
        self.mesh.free()

    def face(self, paint: Any, points: Iterable[Point], uvs: Iterable[Point] = ()) -> None:
        face = self.mesh.faces.new([self.mesh.verts.new(point) for point in points])
        self._paint(paint, [face])
        for loop, uv in zip(face.loops, uvs, strict=False):
            loop[self.uvs].uv = uv

    def card(self, paint: Any, width: float, height: float, at: Point = ORIGIN) -> None:
        """A whole image, facing the player."""
        x, y, z = at
        uvs = [(0, 0), (1, 0), (1, 1), (0, 1)]
        self.face(paint, [(x + (u - 0.5) * width, y, z + (v - 0.5) * height) for u, v in uvs], uvs)

    def hull(self, paint: Any, points: Iterable[Point], mirror: str = "") -> None:
        """The convex solid around `points`, and its reflections along the `mirror` axes."""
        copies = [[Vector(point) for point in points]]
        for axis in mirror:
            flip = Vector([-1 if name == axis else 1 for name in "xyz"])
            copies += [[point * flip for point in copy] for copy in copies]
        for copy in copies:
            corners = [self.mesh.verts.new([round(it, 2) for it in point]) for point in copy]
            made = bmesh.ops.convex_hull(self.mesh, input=corners)["geom"]
            self._paint(paint, [it for it in made if isinstance(it, bmesh.types.BMFace)])
            for corner in corners:
                if not corner.link_faces:
                    self.mesh.verts.remove(corner)

    def box(self, paint: Any, size: Point, at: Point = ORIGIN, mirror: str = "") -> None:
        halves = [
            (middle - side / 2, middle + side / 2) for middle, side in zip(at, size, strict=True)
        ]
        self.hull(
            paint, [(x, y, z) for x in halves[0] for y in halves[1] for z in halves[2]], mirror
        )

    def fin(self, paint: Any, outline: Sequence[Point], thickness: Point, mirror: str = "") -> None:
        """A convex outline, thickened both ways."""
        points = [Vector(it) + Vector(thickness) * side for it in outline for side in (-0.5, 0.5)]
        self.hull(paint, points, mirror)

    def spike(self, paint: Any, base: Point, tip: Point, radius: float, end: float = 0) -> None:
        """A four-sided spike, or a limb if its `end` has a radius too."""
        turn = (Vector(tip) - Vector(base)).to_track_quat("Y", "Z")
        ends = [(base, radius), (tip, end)]
        self.hull(paint, [Vector(at) + turn @ it for at, size in ends for it in around(4, size)])

    def lathe(
        self, paint: Any, axis: str, profile: Sequence[Point], at: Point = ORIGIN, sides: int = 8
    ) -> None:
        """Turns a profile of (distance along the axis, radius), which must not run backwards."""
        rings = [_ring(axis, along, radius, sides, at) for along, radius in profile]
        for near, far in pairwise(rings):
            self.hull(paint, near + far)

    def ball(self, paint: Any, radii: Point, at: Point = ORIGIN, detail: int = 2) -> None:
        matrix = Matrix.LocRotScale(at, None, radii)
        made = bmesh.ops.create_icosphere(self.mesh, subdivisions=detail, radius=1, matrix=matrix)
        for corner in made["verts"]:
            corner.co = [round(it, 2) for it in corner.co]
        self._paint(paint, {face for corner in made["verts"] for face in corner.link_faces})

    def hoop(
        self, paint: Any, radius: float, width: float, at: Point = ORIGIN, sides: int = 12
    ) -> None:
        """A ring that faces the player."""
        section = [(-width, radius), (0, radius + width), (width, radius), (0, radius - width)]
        rings = [_ring("y", along, reach, sides, at) for along, reach in section]
        corners = [
            [self.mesh.verts.new([round(it, 2) for it in p]) for p in ring] for ring in rings
        ]
        faces = [
            self.mesh.faces.new([near[side - 1], near[side], far[side], far[side - 1]])
            for near, far in pairwise([*corners, corners[0]])
            for side in range(sides)
        ]
        self._paint(paint, faces)

    def _paint(self, paint: Any, faces: Iterable[Any]) -> None:
        if paint not in self.paints:
            self.paints.append(paint)
            self.object.data.materials.append(paint)
        for face in faces:
            face.material_index = self.paints.index(paint)


def around(count: int, radius: float, turn: float = 0) -> list[Any]:
    """Points spaced evenly on a circle that faces the player."""
    angles = [turn + tau * step / count for step in range(count)]
    return [Vector((radius * cos(angle), 0, radius * sin(angle))) for angle in angles]


def _ring(axis: str, along: float, radius: float, sides: int, at: Point) -> list[Any]:
    flat = [(along, it.x, it.z) for it in around(sides, radius, pi / sides)]
    shift = "xyz".index(axis)
    return [Vector([point[(it - shift) % 3] for it in range(3)]) + Vector(at) for point in flat]
