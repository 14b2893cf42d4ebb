/* A layer, mask or channel of GIMP's, opened for filtering. */
#pragma once

#include "host.h"
#include "source.h"

typedef struct
{
  HostItem item;
  Source source;
  GeglRectangle selected; /* the bounds of what will change, which may be empty */
} Drawable;

Drawable *drawable_open (HostItem item);
/* With a conduit in place of the buffer, where there is one. That spares GEGL's start too. */
Drawable *drawable_open_to_replace (HostItem item);
void drawable_close (Drawable *drawable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Drawable, drawable_close)
