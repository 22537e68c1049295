"""A Linux machine under QEMU, with a real framebuffer, DRM and evdev, to run a game on.

`.ci/qemu` runs this file, and its `--help` tells how to drive the machine by hand.
"""

import argparse
import os
import re
import select
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

TIMEOUT = 120
BOCHS = ["drm", "drm_kms_helper", "ttm", "drm_ttm_helper", "drm_vram_helper", "bochs"]
BOCHS_WITH_TWO_PAGES = [BOCHS[0], "drm_kms_helper drm_fbdev_overalloc=200", *BOCHS[2:]]
CIRRUS = ["drm", "drm_kms_helper", "drm_shmem_helper", "cirrus"]

# For each screen: QEMU's arguments, the kernel's, and the modules in the order that they load.
SCREENS = {
    "32": ("-device VGA,xres=640,yres=480", "", BOCHS),
    "32-wide": ("-device VGA,xres=1376,yres=768", "", BOCHS),
    "32-flipping": ("-device VGA,xres=640,yres=480", "", BOCHS_WITH_TWO_PAGES),
    "16": ("-device cirrus-vga", "", CIRRUS),
    "24-vesa": ("-device VGA", "vga=0x312", []),
    "15-vesa": ("-device VGA", "vga=0x310", []),
}

INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
mkdir -p /dev /proc /sys /tmp
mount -t devtmpfs dev /dev; mount -t proc proc /proc; mount -t sysfs sys /sys
{load_modules}
mkdir -p {folder}; cd {folder}
stty -echo
echo ready
while read -r line; do eval "$line" </dev/null; echo "finished $?"; done
"""


class Machine:
    """Boots with `program`, its shared libraries and `files` at the paths that they have here."""

    def __init__(self, screen, program, files=()):
        self.folder = Path(tempfile.mkdtemp(prefix="cerium-qemu-"))
        self.program = Path(program).resolve()
        devices, kernel_arguments, modules = SCREENS[screen]
        kernel = Path(os.environ["CERIUM_KERNEL"])
        self._pack(kernel, ["evdev", "psmouse", *modules], files)
        # Without AVX2: under QEMU 7.2, though on no real processor tried, it changes a few pixels.
        command = f"""qemu-system-x86_64 -accel tcg -cpu Nehalem -smp 2 -m 1024 -no-reboot
            -machine vmport=off -nic none -display none -vga none {devices} -serial stdio
            -monitor unix:monitor,server,nowait -initrd initrd""".split()
        command += ["-kernel", next(kernel.glob("boot/vmlinuz-*"))]
        command += ["-append", f"console=ttyS0 loglevel=1 panic=-1 {kernel_arguments}"]
        pipe = subprocess.PIPE
        self.qemu = subprocess.Popen(command, cwd=self.folder, stdin=pipe, stdout=pipe)
        self.monitor_socket = socket.socket(socket.AF_UNIX)
        try:
            self._read_serial(r"ready\n")
            self.monitor_socket.settimeout(TIMEOUT)
            self.monitor_socket.connect(f"{self.folder}/monitor")
            self._read_monitor()
        except BaseException:
            self.close()
            raise

    def close(self):
        self.monitor_socket.close()
        self.qemu.kill()
        self.qemu.communicate()
        shutil.rmtree(self.folder)

    def shell(self, command):
        """Runs a command in the machine, as root on its serial line, and returns what it prints."""
        self.qemu.stdin.write(f"{command}\n".encode())
        self.qemu.stdin.flush()
        output, status = self._read_serial(r"(?s)(.*)finished (\d+)\n").groups()
        if status != "0":
            raise RuntimeError(f"`{command}` failed: {output}")
        return output

    def start(self, *arguments, user=None):
        """Starts the program on the first virtual terminal."""
        command = shlex.join([str(self.program), *arguments])
        if user:
            command = shlex.join(["su", user, "-c", command])
        noting_pid = f"sh -c 'echo $$ >/tmp/pid; exec \"$@\"' - {command}"
        script = f"{noting_pid} 2>/tmp/errors; echo $? >/tmp/status"
        self.shell("rm -f /tmp/status /tmp/pid")
        self.shell(f"(setsid -c sh -c {shlex.quote(script)} <>/dev/tty1 >&0 &)")

    def wait(self):
        """Waits for the program to end. Returns its status as a shell gives it, and its errors."""
        status = self.shell("until [ -s /tmp/status ]; do sleep 0.1; done; cat /tmp/status")
        return int(status), self.shell("cat /tmp/errors")

    def press(self, keys, milliseconds=100):
        """Holds keys, such as `right` or `ctrl-alt-f2`, and returns when they are up again."""
        self.monitor(f"sendkey {keys} {milliseconds}")
        time.sleep(int(milliseconds) / 1000 + 0.05)

    def screen(self):
        self.monitor(f"screendump {self.folder}/screen.ppm")
        with Image.open(self.folder / "screen.ppm") as dump:
            return dump.convert("RGB")

    def monitor(self, command):
        self.monitor_socket.sendall(f"{command}\n".encode())
        self._read_monitor()

    def _pack(self, kernel, modules, files):
        root = self.folder / "root"
        (root / "modules").mkdir(parents=True)
        (root / "bin").mkdir()
        shutil.copy(shutil.which("busybox"), root / "bin")
        for name, *_ in map(str.split, modules):
            shutil.copy(next(kernel.rglob(f"{name}.ko")), root / "modules" / name)
        libraries = subprocess.run(["ldd", self.program], capture_output=True, text=True).stdout
        for path in [self.program, *files, *re.findall(r"(/\S+) \(0x", libraries)]:
            copy = root / Path(path).absolute().relative_to("/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if Path(path).is_dir() else shutil.copy)(path, copy)
        load_modules = "\n".join(f"insmod /modules/{module}" for module in modules)
        init = INIT.format(load_modules=load_modules, folder=shlex.quote(str(Path.cwd())))
        (root / "init").write_text(init)
        (root / "init").chmod(0o755)
        subprocess.run(
            "find . | cpio --quiet -o -H newc >../initrd", shell=True, check=True, cwd=root
        )

    def _read_serial(self, pattern):
        received = b""
        while not (
            found := re.search(pattern, received.decode(errors="replace").replace("\r", ""))
        ):
            is_ready = select.select([self.qemu.stdout], [], [], TIMEOUT)[0]
            more = os.read(self.qemu.stdout.fileno(), 1 << 16) if is_ready else b""
            if not more:
                raise RuntimeError(f"the machine stopped answering after {received!r}")
            received += more
        return found

    def _read_monitor(self):
        received = b""
        while not received.endswith(b"(qemu) "):
            more = self.monitor_socket.recv(1 << 16)
            if not more:
                raise RuntimeError("QEMU has ended")
            received += more


USAGE = """Runs a game on the console of a Linux machine under QEMU. It reads actions from standard
input, one a line:

  key KEYS [MS]    hold keys, by QEMU's names: right, spc, ret, esc, left-z, ctrl-alt-f2
  sleep SECONDS
  shot X.png       save the screen
  shell COMMAND    run a command in the machine
  monitor COMMAND  give QEMU's monitor a command, such as mouse_move 40 0
  wait             wait for the game to end, and print its status and errors
"""


def main():
    parser = argparse.ArgumentParser(
        ".ci/qemu", description=USAGE, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--screen", choices=SCREENS, default="32", help="bits a pixel, and driver")
    parser.add_argument(
        "--file", action="append", default=[], help="a file or folder that the game reads"
    )
    parser.add_argument("program")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    machine = Machine(options.screen, options.program, options.file)
    actions = {
        "key": lambda text: machine.press(*text.split()),
        "sleep": lambda text: time.sleep(float(text)),
        "shot": lambda text: machine.screen().save(text),
        "shell": lambda text: print(machine.shell(text), end=""),
        "monitor": machine.monitor,
        "wait": lambda _: print("status {}\n{}".format(*machine.wait()), end=""),
    }
    try:
        machine.start(*options.arguments)
        for line in filter(str.strip, sys.stdin):
            action, _, text = line.strip().partition(" ")
            actions[action](text)
    finally:
        machine.close()


if __name__ == "__main__":
    main()
