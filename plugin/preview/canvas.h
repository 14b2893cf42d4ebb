/* The preview's picture: draws a frame, and lets the user pan, zoom and move the split
 * and the focus. */
#pragma once

#include "plugin/host/host.h"
#include "plugin/preview/renderer.h"

typedef enum
{
  CANVAS_SHOW_BEFORE,
  CANVAS_SHOW_AFTER,
  CANVAS_SHOW_SPLIT,
} CanvasShow;

typedef struct Canvas Canvas;

/* Called whenever another part of the image comes into view. */
typedef void (*CanvasMovedFunc) (const Viewport *viewport, void *data);

/* The focus: its center and its diameters, as shares of the image's width and height. */
typedef struct
{
  double x, y, size;
} Ellipse;

typedef void (*EllipseFunc) (const Ellipse *dragged, void *data);

/* It starts with a part of the image in view, and is freed with its widget. */
Canvas *canvas_new (const GeglRectangle *image, const GeglRectangle *part, CanvasMovedFunc moved,
                    EllipseFunc dragged, void *data);
GtkWidget *canvas_get_widget (const Canvas *canvas);

void canvas_take_frame (Canvas *canvas, Frame *frame);
void canvas_show (Canvas *canvas, CanvasShow show);
/* One of size 0 is not shown. A drag only tells of a new one, and leaves it to this to move it. */
void canvas_set_ellipse (Canvas *canvas, const Ellipse *ellipse);

void canvas_zoom_in (Canvas *canvas);
void canvas_zoom_out (Canvas *canvas);
void canvas_zoom_actual (Canvas *canvas);
void canvas_zoom_fit (Canvas *canvas);
