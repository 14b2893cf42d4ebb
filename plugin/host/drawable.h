/* A layer, mask or channel of GIMP's, opened for filtering. */
#pragma once

#include "plugin/common/source.h"
#include "plugin/host/host.h"

typedef struct
{
  HostItem item;
  Source source;
  GeglRectangle selected;   /* the bounds of what will change, which may be empty */
  GDestroyNotify free_data; /* for the source */
} Drawable;

Drawable *drawable_open (HostItem item);
/* Its source writes to the drawable's shadow, and may have no buffer. */
Drawable *drawable_open_to_replace (HostItem item);
void drawable_close (Drawable *drawable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Drawable, drawable_close)
