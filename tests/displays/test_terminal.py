"""The terminal display, in a pseudo-terminal whose screen an independent emulator keeps."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import tempfile
import termios
import unittest
from pathlib import Path

import pyte
from PIL import Image
from support import PROBE, TIMEOUT, offscreen, size_option, wait_to_show, wait_until

SIZE = (60, 40)
LEAVE_ALTERNATE_SCREEN = b"\x1b[?1049l"
# Makes the terminal the game's controlling one, which sends SIGHUP when it goes away.
CONTROLLING = ["/bin/sh", "-c", 'exec "$@" <>"$(/usr/bin/tty)"', "-"]


class Terminal(unittest.TestCase):
    def setUp(self):
        # Under `nohup` the game would inherit the wish to ignore SIGHUP, and honour it.
        inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)
        self.addCleanup(signal.signal, signal.SIGHUP, inherited)

    def start(self, *options, launcher=()):
        self.master, self.device = os.openpty()
        self.addCleanup(os.close, self.device)
        self.master = self.enterContext(os.fdopen(self.master, "r+b", buffering=0))
        self.screen, self.received = pyte.Screen(1, 1), b""
        self.emulator = pyte.ByteStream(self.screen)
        self.resize(SIZE)
        self.settings = termios.tcgetattr(self.device)
        environment = {"TERM": "xterm", "SSH_CONNECTION": "::1 50000 ::1 22"}
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], self.device)
        self.game = subprocess.Popen(
            [*launcher, PROBE, *options], env=environment, start_new_session=True, **streams
        )
        self.addCleanup(self.game.wait)
        self.addCleanup(self.game.kill)

    def start_showing(self, launcher=()):
        self.record = Path(self.enterContext(tempfile.TemporaryDirectory()), "run")
        self.start(*size_option(SIZE), "--record", self.record, launcher=launcher)
        wait_to_show(self.picture, offscreen(SIZE))

    def assert_recorded(self):
        """The recording is whole, and nothing else has been left beside it."""
        self.assertRegex(self.record.read_text(), r"(?s)^cerium replay 1\n.*\nend\n$")
        self.assertEqual(list(self.record.parent.iterdir()), [self.record])

    def resize(self, size):
        columns, rows = size[0], size[1] // 2
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.device, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def read(self):
        while select.select([self.master], [], [], 0.01)[0]:
            more = self.master.read(1 << 16)
            self.received += more
            self.emulator.feed(more)

    def picture(self):
        self.read()
        picture = Image.new("RGB", (self.screen.columns, 2 * self.screen.lines))
        for row in range(self.screen.lines):
            for column in range(self.screen.columns):
                cell = self.screen.buffer[row][column]
                for half, color in enumerate([cell.fg if cell.data == "▀" else cell.bg, cell.bg]):
                    if color != "default":
                        picture.putpixel((column, 2 * row + half), tuple(bytes.fromhex(color)))
        return picture

    def assert_ends(self, status):
        """Returns what was printed after the terminal was restored."""
        wait_until(lambda: self.read() or self.game.poll() is not None, "the game ends")
        self.read()
        self.assertEqual(self.game.returncode, status)
        self.assertEqual(termios.tcgetattr(self.device), self.settings)
        self.assertFalse(self.screen.cursor.hidden)
        self.assertEqual(self.received.count(LEAVE_ALTERNATE_SCREEN), 1)
        return self.received.partition(LEAVE_ALTERNATE_SCREEN)[2]

    def test_it_shows_the_offscreen_picture_and_takes_keys_and_the_mouse(self):
        self.start_showing()
        self.master.write(b"\x1b[C")
        wait_to_show(self.picture, offscreen(SIZE, "right"))
        self.master.write(b"\x1b[<0;5;5M\x1b[<0;5;5m")
        wait_to_show(self.picture, offscreen(SIZE, "right", "mouseleft"))
        self.master.write(b"\x1b")
        self.assertEqual(self.assert_ends(0), b"")

    def test_it_follows_the_terminals_size_and_shows_statistics_as_text(self):
        self.start("--stats")
        for columns, rows in [(60, 20), (72, 15)]:
            self.resize((columns, 2 * rows))
            size = f"{4 * columns}x{8 * rows}"
            wait_until(
                lambda size=size: self.read() or size in self.screen.display[-2], f"it draws {size}"
            )

    def test_it_is_restored_however_the_game_ends(self):
        for keys, status in [(b"\x03", -signal.SIGINT), (b"v", 3), (b"q", -signal.SIGABRT)]:
            with self.subTest(keys):
                self.start_showing()
                self.master.write(keys)
                self.assert_ends(status)
                self.assert_recorded()
        for number in [signal.SIGTERM, signal.SIGHUP]:
            with self.subTest(number):
                self.start_showing()
                self.game.send_signal(number)
                self.assert_ends(-number)
                self.assert_recorded()

    def test_a_panics_message_can_be_read(self):
        self.start_showing()
        self.master.write(b"x")
        self.assertIn(b"told to panic", self.assert_ends(101))

    def test_a_stuck_game_can_be_quit(self):
        self.start_showing()
        self.master.write(b"c")
        with self.assertRaises(subprocess.TimeoutExpired):
            self.game.wait(0.5)
        self.master.write(b"\x03")
        self.assertIn(b"the game was stuck", self.assert_ends(-signal.SIGINT))
        self.assertIn(" square\nend", self.record.read_text())

    def test_running_out_of_memory_is_said_where_it_can_be_read(self):
        self.start_showing()
        self.master.write(b"e")
        self.assertIn(b"memory runs out", self.assert_ends(-signal.SIGABRT))

    def test_a_recording_that_does_not_fit_is_an_error_that_leaves_no_file(self):
        self.start_showing(launcher=["/usr/bin/prlimit", "--fsize=10"])
        self.master.write(b"\x1b")
        self.assertIn(b"run: File too large", self.assert_ends(1))
        self.assertEqual(list(self.record.parent.iterdir()), [])

    def test_a_signal_that_was_ignored_stays_so(self):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        self.start_showing()
        self.game.send_signal(signal.SIGHUP)
        self.master.write(b"\x1b[C")
        wait_to_show(self.picture, offscreen(SIZE, "right"))

    def test_a_hang_up_ends_the_game(self):
        self.start_showing(launcher=CONTROLLING)
        self.master.close()
        self.assertEqual(self.game.wait(TIMEOUT), -signal.SIGHUP)
        self.assert_recorded()

    def test_a_terminal_that_goes_away_ends_the_game(self):
        self.start_showing()
        self.master.close()
        self.assertEqual(self.game.wait(TIMEOUT), 1)
        self.assert_recorded()

    def test_without_a_terminal_auto_says_what_to_do(self):
        environment = {"SSH_CONNECTION": "::1 50000 ::1 22"}
        run = subprocess.run(
            [PROBE], env=environment, capture_output=True, text=True, timeout=TIMEOUT
        )
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stderr, "--display none.*--display window: .*not a terminal")
