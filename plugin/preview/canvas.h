/* The preview's picture: draws a frame, and lets the user pan, zoom and move the split. */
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

/* It starts with a part of the image in view, and is freed with its widget. */
Canvas *canvas_new (const GeglRectangle *image, const GeglRectangle *part, CanvasMovedFunc moved,
                    void *data);
GtkWidget *canvas_get_widget (const Canvas *canvas);

void canvas_take_frame (Canvas *canvas, Frame *frame);
void canvas_show (Canvas *canvas, CanvasShow show);

void canvas_zoom_in (Canvas *canvas);
void canvas_zoom_out (Canvas *canvas);
void canvas_zoom_actual (Canvas *canvas);
void canvas_zoom_fit (Canvas *canvas);
