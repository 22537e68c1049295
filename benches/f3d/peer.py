"""Draws one model with f3d: `python peer.py MODEL OUT.png SIDE`."""

import sys

import f3d


def main(model: str, output: str, side: str) -> None:
    f3d.Log.set_verbose_level(f3d.Log.ERROR)
    f3d.Engine.autoload_plugins()
    # Its defaults, which are its fastest settings: no anti-aliasing, environment or shadows.
    engine = f3d.Engine.create_egl()
    engine.window.size = (int(side), int(side))
    engine.scene.add(model)
    engine.window.render_to_image().save(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
