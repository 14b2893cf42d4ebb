"""C libraries through ctypes."""

import ctypes
from typing import Any


class Native:
    def __init__(self, path: str) -> None:
        try:
            self.library = ctypes.CDLL(path)
        except OSError as error:
            raise SystemExit(f"{error}; run tools/setup benchmark and tools/build") from None

    def __call__(self, name: str, *arguments: Any, result: Any = ctypes.c_void_p) -> Any:
        """Floats go as doubles, and text as UTF-8. A pointer comes back as one."""
        function = self.library[name]
        function.restype = result
        value = function(*map(convert, arguments))
        return ctypes.c_void_p(value) if result is ctypes.c_void_p else value


def convert(argument: Any) -> Any:
    if isinstance(argument, float):
        return ctypes.c_double(argument)
    return argument.encode() if isinstance(argument, str) else argument
