"""fbdev, DRM, evdev and virtual terminals, on a real kernel."""

import shutil
import time
import unittest

from machine import Machine
from PIL import Image
from support import PROBE, offscreen, replayed, wait_to_show, wait_until

FBSET = shutil.which("fbset")
BOTH = ["fbdev", "drm"]
KEYBOARDS = "/sys/bus/serio/drivers/atkbd"


class OnMachine(unittest.TestCase):
    """Boots one machine for all of a class's tests."""

    @classmethod
    def setUpClass(cls):
        cls.machine = Machine(cls.screen, PROBE, ["models", FBSET])
        cls.addClassCleanup(cls.machine.close)

    def tearDown(self):
        self.machine.shell("[ -s /tmp/status ] || kill $(cat /tmp/pid)")
        self.machine.wait()

    def start(self, display, *options):
        self.machine.start("--display", display, *options)
        wait_to_show(self.machine.screen, offscreen(self.size), self.bits)

    def check_picture_and_key(self, display):
        self.start(display)
        self.machine.press("right")
        wait_to_show(self.machine.screen, offscreen(self.size, "right"), self.bits)
        self.machine.press("esc")
        self.assertEqual(self.machine.wait(), (0, ""))

    def assert_flips(self):
        for offset in ["0,480", "0,0"]:
            wait_until(lambda to=offset: self.framebuffer("pan") == to, f"it pans to {offset}")

    def framebuffer(self, attribute):
        return self.machine.shell(f"cat /sys/class/graphics/fb0/{attribute}").strip()


class Bits32(OnMachine):
    screen, size, bits = "32", (640, 480), (8, 8, 8)

    def setUp(self):
        self.console = self.show_text(1, "first terminal")

    def show_text(self, terminal, text):
        """Returns the screen, once it shows `text` and no cursor."""
        self.machine.shell(
            f"chvt {terminal}; printf '\\033[?25l\\033[H\\033[J' >/dev/tty{terminal}"
        )
        wait_until(lambda: not self.machine.screen().getbbox(), "the console is blank")
        self.machine.shell(f"printf '{text}' >/dev/tty{terminal}")
        wait_until(lambda: self.machine.screen().getbbox(), "the console shows text")
        time.sleep(0.2)
        return self.machine.screen()

    def assert_ends(self, status):
        """The program ends, and leaves the console's text as it was: no key has reached it."""
        actual, errors = self.machine.wait()
        self.assertEqual(actual, status, errors)
        first_line = (0, 0, self.size[0], 16)
        wait_to_show(lambda: self.machine.screen().crop(first_line), self.console.crop(first_line))
        self.assertEqual(len(self.machine.screen().getcolors(1 << 24)), 2, "only text is left")
        return errors

    def test_the_screen_equals_the_offscreen_picture_and_a_key_moves_it(self):
        for display in BOTH:
            with self.subTest(display):
                self.check_picture_and_key(display)
                self.assert_ends(0)

    def test_a_recording_of_keys_and_mouse_replays_on_another_machine(self):
        self.machine.shell("until grep -q -i mouse /proc/bus/input/devices; do sleep 0.1; done")
        self.start("auto", "--record", "/tmp/run", "--bind", "m=right")
        self.machine.press("m")
        for action in ["mouse_move 32 0", "mouse_button 1", "mouse_button 0"]:
            self.machine.monitor(action)
        wait_to_show(self.machine.screen, offscreen(self.size, "right", "mouseleft"))
        shown = self.machine.screen()
        self.machine.press("ctrl-c")
        self.assert_ends(130)
        replay = self.machine.shell("cat /tmp/run")
        self.assertIn("mouse=0.55,0.5", replay)
        self.assertEqual(replayed(replay).tobytes(), shown.tobytes())

    def test_a_smaller_picture_is_centered(self):
        expected = Image.new("RGB", self.size)
        expected.paste(offscreen((300, 200)), (170, 140))
        for display in BOTH:
            self.machine.start("--display", display, "--size", "300x200")
            wait_to_show(self.machine.screen, expected)
            self.machine.shell("kill -TERM $(cat /tmp/pid)")
            self.assert_ends(143)

    def test_the_console_comes_back_after_a_panic_an_exit_or_an_abort(self):
        for display in BOTH:
            for key, status, message in [("x", 101, "told to panic"), ("v", 3, ""), ("q", 134, "")]:
                with self.subTest(display=display, key=key):
                    self.start(display)
                    self.machine.press(key)
                    self.assertIn(message, self.assert_ends(status))

    def test_terminals_can_be_switched_and_a_stuck_game_can_be_quit(self):
        second = self.show_text(2, "second terminal")
        self.machine.shell("chvt 1")
        for display in BOTH:
            with self.subTest(display):
                self.start(display)
                self.machine.press("ctrl-alt-f2")
                wait_to_show(self.machine.screen, second)
                self.machine.press("right")
                self.machine.press("ctrl-alt-f1")
                wait_to_show(self.machine.screen, offscreen(self.size))

                self.machine.press("c")
                self.machine.press("ctrl-alt-f2")
                wait_until(
                    lambda: "tty2" in self.machine.shell("cat /sys/class/tty/tty0/active"),
                    "it switches",
                )
                second = self.show_text(2, "second terminal")
                self.machine.press("ctrl-alt-f1")
                time.sleep(0.5)
                self.machine.press("ctrl-c")
                self.assert_ends(130)

    def test_a_screen_that_is_taken_meanwhile_is_an_error(self):
        self.start("drm")
        # The first to open a card that nobody has becomes its master.
        self.machine.shell("chvt 2; exec 3<>/dev/dri/card0; chvt 1")
        self.machine.wait()
        self.machine.shell("exec 3<&-")
        self.assertIn("another program has the screen", self.assert_ends(1))

    def test_a_keyboard_can_be_pulled_out_and_plugged_in(self):
        self.start("fbdev")
        self.machine.shell(f"for way in unbind bind; do echo -n serio0 >{KEYBOARDS}/$way; done")
        time.sleep(2)
        self.machine.press("right")
        wait_to_show(self.machine.screen, offscreen(self.size, "right"))
        self.machine.press("esc")
        self.assert_ends(0)

    def test_the_console_comes_back_when_its_shell_is_killed(self):
        self.start("fbdev")
        self.machine.shell("kill -KILL $(cut -d' ' -f4 /proc/$(cat /tmp/pid)/stat)")
        self.machine.shell("while [ -L /proc/$(cat /tmp/pid)/fd/0 ]; do sleep 0.1; done")
        self.machine.shell("echo 129 >/tmp/status")
        self.assert_ends(129)

    def test_a_full_disk_is_an_error_that_leaves_no_file(self):
        self.machine.shell("mkdir /small; mount -t tmpfs -o size=4k none /small")
        self.machine.start("--display", "fbdev", "--frames", "2", "--screenshot", "/small/x.png")
        self.assertIn("cannot write /small/x.png: No space left", self.assert_ends(1))
        self.assertEqual(self.machine.shell("ls -A /small"), "")

        self.machine.shell("echo earlier >/small/run")
        self.machine.start("--display", "fbdev", "--frames", "2", "--record", "/small/run")
        self.assertIn("cannot write /small/run: No space left", self.assert_ends(1))
        self.assertEqual(self.machine.shell("ls -A /small; cat /small/run"), "run\nearlier\n")

    def test_a_user_outside_the_groups_is_told_which_to_join(self):
        self.machine.shell(
            "mkdir -p /etc; echo 'player:x:1000:1000::/:/bin/sh' >/etc/passwd; chmod 666 /dev/tty"
        )
        for display, mode, group in [("drm", "600", "video"), ("fbdev", "666", "input")]:
            self.machine.shell(f"chmod {mode} /dev/fb0")
            self.machine.start("--display", display, user="player")
            self.assertIn(f"usermod -aG {group}", self.assert_ends(1))


class Flipping(OnMachine):
    screen, size, bits = "32-flipping", (640, 480), (8, 8, 8)

    def test_fbdev_flips_between_two_pages(self):
        self.start("fbdev")
        self.assert_flips()
        self.machine.press("esc")
        self.assertEqual(self.machine.wait(), (0, ""))
        self.check_picture_and_key("fbdev")

    def test_losing_the_card_is_an_error(self):
        self.start("drm")
        self.machine.shell("cd /sys/class/drm/card0/device; echo 1 >remove; cd -")
        status, errors = self.machine.wait()
        self.assertEqual(status, 1, errors)
        self.assertIn("the drm display has gone away", errors)


class FlippingInAnEmergency(OnMachine):
    screen, size, bits = "32-flipping", (640, 480), (8, 8, 8)

    def test_an_emergency_on_either_page_brings_the_text_back_and_the_next_game_flips(self):
        self.machine.shell("echo some text >/dev/tty1")
        for key, status in [("v", 3), ("q", 134)] * 3:
            self.start("fbdev")
            self.assert_flips()
            self.machine.press(key)
            self.assertEqual(self.machine.wait()[0], status)
            wait_until(lambda: len(self.machine.screen().getcolors(1 << 24)) == 2, "text shows")


class PaddedPitch(OnMachine):
    screen, size, bits = "32-wide", (1366, 768), (8, 8, 8)

    def test_fbdev(self):
        self.machine.shell(f"{FBSET} -xres 1366")
        self.assertEqual(self.framebuffer("stride"), str(4 * 1376))
        whole = self.machine.screen
        self.machine.screen = lambda: whole().crop((0, 0, *self.size))
        self.check_picture_and_key("fbdev")


class Bits16(OnMachine):
    screen, size, bits = "16", (1024, 768), (5, 6, 5)

    def test_fbdev_and_drm(self):
        self.assertEqual(self.framebuffer("bits_per_pixel"), "16")
        for display in BOTH:
            self.check_picture_and_key(display)


class Bits24(OnMachine):
    screen, size, bits = "24-vesa", (640, 480), (8, 8, 8)

    def test_auto_finds_fbdev(self):
        self.assertEqual(self.framebuffer("bits_per_pixel"), "24")
        self.check_picture_and_key("auto")


class Bits15(OnMachine):
    screen, size, bits = "15-vesa", (640, 480), (5, 5, 5)

    def test_a_layout_that_the_renderer_lacks_is_converted(self):
        self.check_picture_and_key("fbdev")
