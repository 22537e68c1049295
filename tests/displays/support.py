"""What the tests of every display share: the probe, and what it should look like."""

import os
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

from PIL import Image

PROBE = os.environ["CERIUM_PROBE"]
TIMEOUT = 60


def size_option(size):
    return ["--size", "{}x{}".format(*size)]


@cache
def replayed(replay, size=None):
    """The last frame of a replay, drawn with no display."""
    with tempfile.TemporaryDirectory() as folder:
        steps, picture = Path(folder, "steps"), Path(folder, "last.png")
        steps.write_text(replay)
        options = size_option(size) if size else []
        subprocess.run(
            [PROBE, "--display", "none", "--replay", steps, "--screenshot", picture, *options],
            check=True,
        )
        with Image.open(picture) as image:
            return image.convert("RGB")


def offscreen(size, *buttons):
    """The probe after these buttons have been pushed, one after another."""
    steps = "".join(f"1 {button}\n1\n" for button in buttons)
    picture = replayed(f"cerium replay 1\n1\n{steps}end\n", size)
    assert not buttons or picture != offscreen(size, *buttons[:-1]), "the button moves nothing"
    return picture


def wait_until(is_true, what):
    deadline = time.monotonic() + TIMEOUT
    while not is_true():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.1)


def wait_to_show(grab, expected, bits=(8, 8, 8)):
    """Waits until `grab()` gives `expected`, in as many bits of each channel as the screen has."""
    top_bits = [level >> (8 - count) for count in bits for level in range(256)]
    wanted = expected.point(top_bits).tobytes()
    wait_until(lambda: grab().point(top_bits).tobytes() == wanted, "the screen shows the picture")
