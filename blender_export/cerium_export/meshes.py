"""From a Blender mesh to indexed triangles in the scene's coordinates, one part a material.

All the work is on whole arrays: a Python loop over a million triangles would take minutes.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .decimals import LARGEST
from .materials import Material
from .report import Warn

Array = NDArray[Any]

# Decimal places. Rounding keeps the file short, and lets corners that look alike share a vertex.
_PLACES = {"normal": 4, "texture": 6, "color": 4}
# Positions are kept to this many places of the part's own size.
_POSITION_DIGITS = 6


@dataclass(frozen=True)
class Table:
    rows: Array
    places: int


@dataclass(frozen=True)
class Part:
    slot: int
    # By the name of the element that holds each.
    tables: dict[str, Table]


def parts(
    mesh: Any, matrix: Any, slot_count: int, material_of: Callable[[int], Material], warn: Warn
) -> Iterator[Part]:
    corners = _read(mesh.loop_triangles, "loops", 3, np.int32)
    slots = _read(mesh.loop_triangle_polygons, "value", 1, np.int32)[:, 0]
    slots = _read(mesh.polygons, "material_index", 1, np.int32)[slots, 0]
    # Geometry nodes can set any index.
    slots = slots.clip(0, max(slot_count - 1, 0))
    vertex_of = _read(mesh.loops, "vertex_index", 1, np.int32)[:, 0]
    if _has_loose_parts(mesh, vertex_of):
        warn("its loose edges and points are left out")

    world = np.array(matrix, dtype=np.float64)
    linear = world[:3, :3]
    positions = _read(mesh.vertices, "co", 3) @ linear.T + world[:3, 3]
    is_finite = (np.abs(positions) < LARGEST).all(axis=1)
    if not is_finite.all():
        warn("faces whose coordinates are vast or not finite are left out")
        is_kept = is_finite[vertex_of[corners]].all(axis=1)
        corners, slots = corners[is_kept], slots[is_kept]
    normals = _unit(_read(mesh.corner_normals, "vector", 3) @ _cofactors(linear).T)
    if np.linalg.det(linear) < 0:
        # A mirror turns the faces inside out.
        corners, normals = corners[:, ::-1], -normals

    layers = _Layers(mesh, vertex_of, warn)
    for slot, own, triangles in _by_slot(corners, slots, len(vertex_of)):
        data = layers.read(material_of(slot), own)
        vertices, own_normals = vertex_of[own], normals[own]
        is_flat = mesh.normals_domain == "FACE"
        if not (is_flat and _is_flat(positions, vertices, own_normals, triangles)):
            data["normal"] = own_normals
        kept, index_of = _weld(vertices, [rows.round(_PLACES[name]) for name, rows in data.items()])
        points = positions[vertices[kept]]
        tables = {"coordinate": Table(points, _position_places(points))}
        tables |= {name: Table(rows[kept], _PLACES[name]) for name, rows in data.items()}
        yield Part(slot, tables | {"index": Table(index_of[triangles], 0)})


def _by_slot(triangles: Array, slots: Array, count: int) -> Iterator[tuple[int, Array, Array]]:
    """Each slot, with its corners out of all `count`, and its triangles as indices into those.

    Sorting once keeps the time from growing with the number of materials.
    """
    slot_of = np.full(count, -1, np.int16)
    slot_of[triangles] = slots[:, None]
    corners = np.argsort(slot_of, kind="stable")
    rank = np.empty(count, np.int32)
    rank[corners] = np.arange(count, dtype=np.int32)
    triangles = triangles[np.argsort(slots.astype(np.int16), kind="stable")]
    sizes = np.bincount(slots)
    # The corners that no triangle has come first.
    corner_ends, ends = np.bincount(slot_of.astype(np.intp) + 1).cumsum(), sizes.cumsum()
    for slot in np.flatnonzero(sizes).tolist():
        start, end = corner_ends[slot : slot + 2]
        own = triangles[ends[slot] - sizes[slot] : ends[slot]]
        yield slot, corners[start:end], rank[own] - start


def _read(collection: Any, name: str, width: int, kind: Any = np.float32) -> Array:
    flat = np.empty(len(collection) * width, kind)
    collection.foreach_get(name, flat)
    return flat.reshape(-1, width)


def _has_loose_parts(mesh: Any, vertex_of: Array) -> bool:
    edge_of = _read(mesh.loops, "edge_index", 1, np.int32)[:, 0]
    uses = (
        np.bincount(vertex_of, None, len(mesh.vertices)),
        np.bincount(edge_of, None, len(mesh.edges)),
    )
    return not all(counts.all() for counts in uses)


def _cofactors(linear: Array) -> Array:
    """The inverse transpose times the determinant, which exists even for a flattened object."""
    return np.cross(linear[[1, 2, 0]], linear[[2, 0, 1]])


def _unit(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    unit: Array = np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 0)
    return unit


def _is_flat(positions: Array, vertex_of: Array, normals: Array, triangles: Array) -> bool:
    """Whether the loader would find the same normals by itself. A twisted quad's it would not."""
    a, b, c = (positions[vertex_of[corner]] for corner in triangles.T)
    own = _unit(np.cross(b - a, c - a))
    errors = np.abs(own - normals[triangles[:, 0]]).max(axis=1)
    return bool((errors[own.any(axis=1)] < 1e-3).all())


class _Layers:
    """A mesh's texture coordinates and colours. Each layer is read once."""

    def __init__(self, mesh: Any, vertex_of: Array, warn: Warn) -> None:
        self.mesh = mesh
        self.vertex_of = vertex_of
        self.warn = warn
        self.uvs = cache(lambda name: _read(mesh.uv_layers[name].uv, "vector", 2))
        self.colors = cache(lambda name: _read(mesh.color_attributes[name].data, "color", 4))

    def read(self, material: Material, corners: Array) -> dict[str, Array]:
        """What `material` needs of them, for each of `corners`."""
        mesh, layers = self.mesh, {}
        if material.image is not None:
            default = next((layer for layer in mesh.uv_layers if layer.active_render), None)
            if layer := mesh.uv_layers.get(material.uv_layer) or default:
                mapping = np.array(material.uv_matrix)
                uvs = self.uvs(layer.name)[corners] @ mapping[:2, :2].T + mapping[:2, 3]
                # Blender's v runs up the image.
                layers["texture"] = np.nan_to_num(uvs * (1, -1) + (0, 1)).clip(-LARGEST, LARGEST)
            else:
                self.warn("it has no UV map, so its image is left out")
        if material.color_layer is not None:
            attributes = mesh.color_attributes
            if layer := attributes.get(material.color_layer or attributes.default_color_name):
                rows = self.vertex_of[corners] if layer.domain == "POINT" else corners
                colors = self.colors(layer.name)[rows].astype(np.float64)
                layers["color"] = np.nan_to_num(colors).clip(0, 1)
            elif material.color_layer:
                self.warn(f"it has no colour attribute {material.color_layer!r}")
        return layers


def _weld(vertex_of: Array, data: list[Array]) -> tuple[Array, Array]:
    """One of each set of equal corners, and each corner's index among those."""
    columns = [vertex_of, *(column for rows in data for column in rows.T)]

    # Most corners equal the first of their vertex. Only the others need sorting by all their data.
    _, first, group = np.unique(columns[0], return_index=True, return_inverse=True)
    leader = first[group]
    odd = np.flatnonzero(np.any([column != column[leader] for column in columns], axis=0))
    rows = np.column_stack([column[odd] for column in columns]).astype(np.float64) + 0.0
    keys = rows.view(f"V{rows.itemsize * len(columns)}")[:, 0]
    _, odd_first, odd_group = np.unique(keys, return_index=True, return_inverse=True)
    group[odd] = len(first) + odd_group
    return np.concatenate([first, odd[odd_first]]), group


def _position_places(positions: Array) -> int:
    size = np.ptp(positions, axis=0).max()
    return _POSITION_DIGITS - (int(np.log10(size) // 1) if size else 0)
