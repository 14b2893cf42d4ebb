/* GIMP 2.10 names its objects by number. */
#pragma once

#include <glib.h>

typedef gint32 HostImage;
typedef gint32 HostItem;

#define HOST_NO_ITEM (-1)
#define host_drawable_get_width gimp_drawable_width
#define host_drawable_get_height gimp_drawable_height
#define host_drawable_get_offsets gimp_drawable_offsets
#define host_cursor_unref gdk_cursor_unref
