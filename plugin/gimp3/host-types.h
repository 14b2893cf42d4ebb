/* GIMP 3 has objects. An item is untyped, so that it passes as a drawable, a layer or a mask. */
#pragma once

#include <libgimp/gimp.h>

typedef GimpImage *HostImage;
typedef void *HostItem;

#define HOST_NO_ITEM NULL
#define host_drawable_get_width gimp_drawable_get_width
#define host_drawable_get_height gimp_drawable_get_height
#define host_drawable_get_offsets gimp_drawable_get_offsets
#define host_cursor_unref g_object_unref
