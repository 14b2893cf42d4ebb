"""A screen of its own with a window manager, and a user's eyes and hands."""

import os
import subprocess
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from gimp_session import PATIENCE
from PIL import ImageGrab

T = TypeVar("T")


def wait_for(condition: Callable[[], T | None], what: str) -> T:
    deadline = time.monotonic() + PATIENCE / 2
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.05)
    return result


class Desktop:
    def __init__(self) -> None:
        reader, writer = os.pipe()
        self._server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1440x900x24", "-noreset"],
            pass_fds=[writer],
            stderr=subprocess.DEVNULL,
        )
        os.close(writer)
        with os.fdopen(reader) as announced:
            self.display = ":" + announced.readline().strip()
        self._environment = {"PATH": os.environ["PATH"], "DISPLAY": self.display}
        self._manager = subprocess.Popen(
            ["openbox"], env=self._environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    def close(self) -> None:
        for process in (self._manager, self._server):
            process.terminate()
            process.wait()

    def run(self, *command: object) -> str:
        return subprocess.run(
            [str(word) for word in command],
            env=self._environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        ).stdout

    def press(self, *keys: str) -> None:
        self.run("xdotool", "key", "--delay", 60, *keys)

    def type(self, text: str) -> None:
        self.run("xdotool", "type", "--", text)

    def find(self, title: str) -> str | None:
        """A visible window whose title matches the regular expression."""
        return next(iter(self.run("xdotool", "search", "--onlyvisible", "--name", title).split()), None)

    def focus(self, title: str) -> str:
        window = wait_for(lambda: self.find(title), f"the window {title}")
        self.run("xdotool", "windowactivate", "--sync", window)
        return window

    def bounds(self, window: str) -> tuple[int, int, int, int]:
        """Left, top, right and bottom, without the frame."""
        lines = self.run("xwininfo", "-id", window).splitlines()
        told = dict(line.strip().split(":", 1) for line in lines if ":" in line)
        left, top = (int(told[f"Absolute upper-left {axis}"]) for axis in "XY")
        return left, top, left + int(told["Width"]), top + int(told["Height"])

    def look(self, bounds: tuple[int, int, int, int] | None = None) -> np.ndarray:
        return np.asarray(ImageGrab.grab(bounds, xdisplay=self.display))

    def clipboard(self) -> str:
        return self.run("xclip", "-out", "-selection", "clipboard")
