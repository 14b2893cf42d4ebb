#include "plugin/preview/viewport.h"

#include <math.h>

#define MAX_ZOOM 16.0

static double
zoom_to_fit (const Viewport *viewport, int width, int height)
{
  return fmin (1, fmin ((double) viewport->width / width, (double) viewport->height / height));
}

static int
scaled_length (int length, double scale)
{
  return MAX ((int) (length * scale + 1e-6), 1);
}

/* An image smaller than the window is centred; a larger one leaves no gap. */
static int
clamp_edge (int edge, int window, int image)
{
  return image <= window ? (window - image) / 2 : CLAMP (edge, window - image, 0);
}

static void
place (Viewport *viewport, double left, double top)
{
  viewport->left = clamp_edge ((int) lround (left), viewport->width,
                               scaled_length (viewport->image_width, viewport->zoom));
  viewport->top = clamp_edge ((int) lround (top), viewport->height,
                              scaled_length (viewport->image_height, viewport->zoom));
}

static void
viewport_fit (Viewport *viewport, const GeglRectangle *part)
{
  viewport->fitted = *part;
  viewport->zoom = zoom_to_fit (viewport, part->width, part->height);
  place (viewport, viewport->width / 2.0 - (part->x + part->width / 2.0) * viewport->zoom,
         viewport->height / 2.0 - (part->y + part->height / 2.0) * viewport->zoom);
}

void
viewport_resize (Viewport *viewport, int width, int height)
{
  double left = viewport->left + (width - viewport->width) / 2.0;
  double top = viewport->top + (height - viewport->height) / 2.0;

  viewport->width = width;
  viewport->height = height;
  if (gegl_rectangle_is_empty (&viewport->fitted))
    place (viewport, left, top);
  else
    viewport_fit (viewport, &viewport->fitted);
}

void
viewport_pan (Viewport *viewport, int right, int down)
{
  int left = viewport->left, top = viewport->top;

  place (viewport, left + right, top + down);
  if (viewport->left != left || viewport->top != top)
    viewport->fitted = (GeglRectangle){ 0 };
}

void
viewport_zoom (Viewport *viewport, double zoom, double x, double y)
{
  if (zoom <= zoom_to_fit (viewport, viewport->image_width, viewport->image_height))
    {
      viewport_fit (viewport, GEGL_RECTANGLE (0, 0, viewport->image_width, viewport->image_height));
      return;
    }

  double factor = zoom / viewport->zoom;
  viewport->zoom = zoom;
  viewport->fitted = (GeglRectangle){ 0 };
  place (viewport, x - (x - viewport->left) * factor, y - (y - viewport->top) * factor);
}

double
viewport_next_zoom (const Viewport *viewport, int direction)
{
  /* Magnified pixels stay whole: 1, 2, 4. Below that the steps are half as large. */
  double steps_to_double = viewport->zoom > 1 || (viewport->zoom == 1 && direction > 0) ? 1 : 2;
  double step = log2 (viewport->zoom) * steps_to_double;
  double next = direction > 0 ? floor (step + 1e-6) + 1 : ceil (step - 1e-6) - 1;

  return fmin (exp2 (next / steps_to_double), MAX_ZOOM);
}

View
viewport_get_view (const Viewport *viewport)
{
  View view = { .scale = fmin (viewport->zoom, 1) };
  double magnified = viewport->zoom / view.scale;
  GeglRectangle window = {
    .x = (int) floor (-viewport->left / magnified),
    .y = (int) floor (-viewport->top / magnified),
  };

  window.width = (int) ceil ((viewport->width - viewport->left) / magnified) - window.x;
  window.height = (int) ceil ((viewport->height - viewport->top) / magnified) - window.y;
  gegl_rectangle_intersect (&view.area, &window,
                            GEGL_RECTANGLE (0, 0, scaled_length (viewport->image_width, view.scale),
                                            scaled_length (viewport->image_height, view.scale)));
  return view;
}
