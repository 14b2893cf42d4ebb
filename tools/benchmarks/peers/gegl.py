"""GEGL, whose operations are GIMP's filters."""

import ctypes
import weakref
from functools import cache

import numpy as np

from ..native import Native
from ..pictures import Pixels
from ..race import Contender, Work

MODELS = {1: "Y'", 3: "R'G'B'", 4: "R'G'B'A"}


@cache
def library() -> Native:
    gegl = Native("libgegl-0.4.so.0")
    # Without this GEGL hides Oilify.
    gegl("g_object_set", gegl("gegl_config"), "application-license", "GPL3", None)
    gegl("gegl_init", None, None)
    return gegl


def version() -> str:
    numbers = [ctypes.c_int() for _ in range(3)]
    library()("gegl_get_version", *map(ctypes.byref, numbers))
    return ".".join(str(number.value) for number in numbers)


def format_name(pixels: Pixels) -> str:
    model = MODELS[pixels.shape[2]]
    if pixels.dtype == np.float32:
        return model.replace("'", "") + " float"
    return f"{model} u{8 * pixels.itemsize}"


def operation(name: str, *properties: str | int | float) -> Contender:
    """Properties are names and values in turn. Each value must have its property's type."""

    def prepare(pixels: Pixels) -> Work:
        gegl, result = library(), np.ones_like(pixels)
        # GEGL would time a copy in its place.
        if not gegl("gegl_has_operation", name, result=ctypes.c_int):
            raise SystemExit(f"this GEGL has no {name}")
        area = (ctypes.c_int * 4)(0, 0, pixels.shape[1], pixels.shape[0])
        layout = gegl("babl_format", format_name(pixels))
        buffer = gegl("gegl_buffer_new", area, layout)
        gegl("gegl_buffer_set", buffer, area, 0, layout, pixels.ctypes, 0)

        def run() -> None:
            graph = gegl("gegl_node_new")
            child = ("gegl_node_new_child", graph, "operation")
            source = gegl(*child, "gegl:buffer-source", "buffer", buffer, None)
            node = gegl(*child, name, *properties, None)
            gegl("gegl_node_link", source, node)
            gegl("gegl_node_blit", node, 1.0, area, layout, result.ctypes, 0, 0)
            gegl("g_object_unref", graph)

        weakref.finalize(run, gegl, "g_object_unref", buffer)
        return run

    return Contender("GEGL", prepare)
