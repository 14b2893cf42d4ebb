/* Which part of the image a window shows, and how large. */
#pragma once

#include <gegl.h>

/* A rectangle of the image after it has been reduced to a scale of at most 1. */
typedef struct
{
  double scale;
  GeglRectangle area;
} View;

typedef struct
{
  int image_width, image_height;
  int width, height;    /* of the window */
  double zoom;          /* window pixels to an image pixel */
  int left, top;        /* where the image's corner is in the window */
  GeglRectangle fitted; /* what fills the window however it is resized, or empty */
} Viewport;

void viewport_resize (Viewport *viewport, int width, int height);
void viewport_pan (Viewport *viewport, int right, int down);
/* The point x, y of the window stays on its pixel. */
void viewport_zoom (Viewport *viewport, double zoom, double x, double y);
/* The next round zoom: a larger one if direction is positive, else a smaller. */
double viewport_next_zoom (const Viewport *viewport, int direction);

View viewport_get_view (const Viewport *viewport);
