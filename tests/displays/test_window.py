"""The SDL window, on a virtual X server."""

import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from PIL import ImageGrab
from support import TIMEOUT, offscreen, size_option, wait_to_show

PROBE_WITH_SDL = os.environ["CERIUM_PROBE_WITH_SDL"]
SIZE = (320, 240)


class Window(unittest.TestCase):
    def setUp(self):
        server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x600x24"]
        self.server = self.launch(server, stdout=subprocess.PIPE)
        self.display = ":" + self.server.stdout.readline().strip()
        self.record = Path(self.enterContext(tempfile.TemporaryDirectory()), "run")
        self.game = self.launch(
            [PROBE_WITH_SDL, *size_option(SIZE), "--record", self.record],
            env={"DISPLAY": self.display},
            stderr=subprocess.PIPE,
        )
        self.window = self.xdotool("search", "--sync", "--onlyvisible", "--name", "probe").strip()
        wait_to_show(self.picture, offscreen(SIZE))
        self.xdotool("windowfocus", "--sync", self.window)

    def launch(self, command, **options):
        process = self.enterContext(subprocess.Popen(command, text=True, **options))
        self.addCleanup(process.terminate)
        return process

    def xdotool(self, *arguments):
        command = ["xdotool", *arguments]
        return subprocess.check_output(
            command, env={**os.environ, "DISPLAY": self.display}, text=True, timeout=TIMEOUT
        )

    def picture(self):
        lines = self.xdotool("getwindowgeometry", "--shell", self.window).split()
        place = {name: int(value) for name, value in (line.split("=") for line in lines)}
        box = (place["X"], place["Y"], place["X"] + place["WIDTH"], place["Y"] + place["HEIGHT"])
        return ImageGrab.grab(box, xdisplay=self.display)

    def test_it_shows_the_offscreen_picture_takes_input_and_resizes(self):
        self.xdotool("key", "Right")
        wait_to_show(self.picture, offscreen(SIZE, "right"))
        self.xdotool("mousemove", "--window", self.window, "10", "10", "click", "1")
        wait_to_show(self.picture, offscreen(SIZE, "right", "mouseleft"))
        self.xdotool("windowsize", "--sync", self.window, "401", "203")
        wait_to_show(self.picture, offscreen((401, 203), "right", "mouseleft"))
        self.xdotool("key", "Escape")
        self.assertEqual(self.game.wait(TIMEOUT), 0)

    def test_letters_are_keys(self):
        self.xdotool("key", "v")
        self.assertEqual(self.game.wait(TIMEOUT), 3)

    def test_sigterm_ends_it(self):
        self.game.terminate()
        self.assertEqual(self.game.wait(TIMEOUT), -signal.SIGTERM)

    def test_losing_the_server_ends_it_with_a_message(self):
        self.server.terminate()
        self.assertEqual(self.game.wait(TIMEOUT), 1)
        self.assertIn(self.display, self.game.stderr.read())
        self.assertTrue(self.record.read_text().endswith("\nend\n"))
