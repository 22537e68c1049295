"""Exports a .blend file from the command line, with no need to install the add-on.

blender --background --python export.py -- scene.blend scene.xml
python export.py scene.blend scene.xml     # where `pip install bpy` has been run
"""

import argparse
import sys
from pathlib import Path

import bpy


def main() -> None:
    # Blender does not put a script's folder on the path.
    sys.path.insert(0, str(Path(__file__).parent))
    from cerium_export.writer import export

    parser = argparse.ArgumentParser(prog="export.py", description="Exports Cerium's XML.")
    parser.add_argument("blend", type=Path, help="the .blend file to read")
    parser.add_argument("xml", type=Path, help="the file to write")
    parser.add_argument("--selected", action="store_true", help="only the selected objects")
    start = sys.argv.index("--") + 1 if "--" in sys.argv else 1
    arguments = parser.parse_args(sys.argv[start:])
    if arguments.xml.suffix.lower() != ".xml":
        parser.error(f"{arguments.xml}: the name must end in .xml")

    try:
        bpy.ops.wm.open_mainfile(filepath=str(arguments.blend.resolve()), use_scripts=False)
    except RuntimeError as error:
        sys.exit(f"error: {arguments.blend}: {str(error).removeprefix('Error: ').strip()}")
    try:
        warnings = export(bpy.context, arguments.xml, selected_only=arguments.selected)
    except OSError as error:
        sys.exit(f"error: {arguments.xml}: {error.strerror}")
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)


if __name__ == "__main__":
    main()
