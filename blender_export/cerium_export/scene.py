"""Chooses the objects to export, and their names and parents."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .report import Names, Report, Warn

_MESH_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
_GROUP_TYPES = {"EMPTY", "ARMATURE", "LATTICE"}
# What fills the rest of an instance's path.
_NO_LEVEL = 2**31 - 1


@dataclass(frozen=True)
class Surface:
    """An object, or an instance that one makes. It is valid only until the next is asked for."""

    name: str
    parent: str | None
    matrix: Any
    # The object with its modifiers applied, or None if it only groups its children.
    body: Any | None
    warn: Warn


def surfaces(context: Any, selected_only: bool, report: Report) -> Iterator[Surface]:
    depsgraph = context.evaluated_depsgraph_get()
    unique = Names()
    names = {}
    for chosen in _choose(context, selected_only, report):
        names[chosen] = unique.claim(chosen.name)
        if names[chosen] != chosen.name:
            report.about("object", chosen.name)(f"it is renamed {names[chosen]!r}")

    for original, name in names.items():
        warn = report.about("object", original.name)
        _check(original, warn)
        parent = original.parent
        while parent is not None and parent not in names:
            parent = parent.parent
        evaluated = original.evaluated_get(depsgraph)
        is_drawn = original.type in _MESH_TYPES and (
            not evaluated.is_instancer or original.show_instancer_for_render
        )
        body = evaluated if is_drawn else None
        yield Surface(name, names.get(parent), evaluated.matrix_world, body, warn)

    # Collections, particles and geometry nodes. The format has no instances, so each is a copy.
    for instance in depsgraph.object_instances:
        if not instance.is_instance or instance.object.type != "MESH":
            continue
        owner, source = instance.parent.original, instance.object.original
        if owner in names and not _is_own_mesh(instance):
            name = unique.claim(f"{names[owner]}/{source.name}")
            warn = report.about("object", source.name)
            yield Surface(name, names[owner], instance.matrix_world, instance.object, warn)


def _is_own_mesh(instance: Any) -> bool:
    """A curve or a text lists its mesh again as an instance, a level above its true instances."""
    owner = instance.parent.original
    is_top_level = instance.persistent_id[1] == _NO_LEVEL
    return bool(is_top_level and instance.object.original == owner and owner.type in _MESH_TYPES)


def _choose(context: Any, selected_only: bool, report: Report) -> list[Any]:
    """The objects in the order of their names, so that one scene always gives one file."""
    chosen = []
    for candidate in sorted(context.view_layer.objects, key=lambda it: it.name_full):
        if selected_only and not candidate.select_get():
            continue
        if candidate.visible_get() and not candidate.hide_render:
            chosen.append(candidate)
        else:
            report.about("object", candidate.name)("it is hidden, and is left out")
    if not chosen:
        problem = "nothing is selected" if selected_only else "nothing is visible"
        report.about("scene", context.scene.name)(f"{problem}, so the file is empty")
    return chosen


def _check(original: Any, warn: Warn) -> None:
    if original.type not in _MESH_TYPES | _GROUP_TYPES:
        kind = original.type.lower().replace("_", " ")
        warn(f"the format has no {kind} objects, so only its place is kept")
    shape_keys = getattr(original.data, "shape_keys", None)
    for animated in (original, shape_keys):
        animation = animated and animated.animation_data
        if animation and (animation.action or animation.nla_tracks):
            warn("its animation is left out, and it is posed as at the current frame")
