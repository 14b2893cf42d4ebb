"""Somebody at the desktop, with GIMP open."""

import numpy as np
from desktop import Desktop
from gimp_session import Gimp
from waiting import wait_for

# The last entries of Filters > Linseed, from the bottom up, as each GIMP sorts them.
MENUS = {
    2: ["Recipe", "Gallery", "Tools", "Paint"],
    3: ["Layer Effects", "Tools", "Recipe", "Paint"],
}


class User(Desktop):
    gimp: Gimp

    def open(self, pixels: np.ndarray) -> int:
        """Shows a new image in GIMP's window, and returns its layer."""
        image, layer = self.gimp.open(pixels)
        self.gimp.call("gimp-display-new", image)
        return layer

    def press_in_gimp(self, *keys: str) -> None:
        self.focus("GIMP$")
        self.press(*keys)

    def choose_in_menu(self, submenu: str, key: str) -> None:
        """In a submenu of Filters > Linseed, below which 2.10 lists Script-Fu."""
        to_submenu = ["End"] + ["Up"] * MENUS[self.gimp.version].index(submenu)
        to_linseed = ["End", "Up"] if self.gimp.version == 2 else ["End"]
        self.press_in_gimp("alt+r")
        self.press(*to_linseed, "Right", *to_submenu, "Right", key, pause=300)

    def focus_dialog(self) -> str:
        return self.focus("^linseed$", by="--classname")

    def open_dialog(self, name: str, *drawables: int) -> str:
        self.gimp.start_dialog(name, *drawables)
        return self.focus_dialog()

    def confirm(self) -> None:
        self.press("alt+o")
        self.gimp.finish()

    def cancel(self) -> None:
        self.press("Escape")
        self.gimp.finish()

    def enter(self, mnemonic: str, number: float) -> None:
        self.press(mnemonic, "ctrl+a")
        self.type(f"{number}\t")

    def copy_command(self) -> str:
        self.press("alt+m")
        return wait_for(lambda: self.run("xclip", "-out", "-selection", "clipboard"), "a command")

    def sees(self, pixels: np.ndarray) -> tuple[int, int]:
        return wait_for(lambda: self.locate(pixels), "the picture to appear")

    def waits_until(self, layer: int, pixels: np.ndarray) -> None:
        wait_for(lambda: np.array_equal(self.gimp.read(layer, pixels), pixels), "the layer")
