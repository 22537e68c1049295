"""Builds the game's models and textures in Blender, and exports them as ../models.xml.

python build.py                           # where `pip install bpy` has been run
blender --background --python build.py

Axes are Blender's: the ship flies along +X, Z is up, and the player looks along +Y.
"""

import sys
from pathlib import Path

import bpy

FOLDER = Path(__file__).resolve().parent


def main() -> None:
    sys.path[:0] = [str(FOLDER), str(FOLDER.parents[2] / "blender_export")]
    import bosses
    import craft
    import effects
    import scenery
    import skies
    from cerium_export.writer import export

    bpy.ops.wm.read_factory_settings(use_empty=True)
    for module in (craft, bosses, effects, scenery, skies):
        module.build()
    if warnings := export(bpy.context, FOLDER.parent / "models.xml"):
        sys.exit("\n".join(warnings))


if __name__ == "__main__":
    main()
