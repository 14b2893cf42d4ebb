#include "config.h"

#include "plugin/preview/canvas.h"

#include <gdk/gdkkeysyms.h>
#include <glib/gi18n-lib.h>
#include <math.h>

/* All in pixels of the window. */
#define GRIP_REACH 8
#define KEY_PAN 64
#define CHECK_SIDE 8
#define CAPTION_GAP 8
#define CAPTION_PADDING 4

/* A drag leaves enough to take hold of. */
#define MIN_ELLIPSE_SIZE 0.02

typedef enum
{
  DRAG_NOTHING,
  DRAG_PICTURE,
  DRAG_SPLIT,
  DRAG_ELLIPSE,
  DRAG_ELLIPSE_EDGE,
} Drag;

struct Canvas
{
  GtkWidget *widget;
  CanvasMovedFunc moved;
  EllipseFunc dragged;
  void *data;

  Viewport viewport;
  Frame *frame;
  CanvasShow show;
  double split; /* as a share of the window's width */
  Ellipse ellipse;
  Drag drag;
  int pointer_x, pointer_y;
  double grip_x, grip_y; /* from the ellipse's center to where it was taken hold of */
};

/* Drawing ------------------------------------------------------------------------------------ */

static void
paint_checks (cairo_t *cr)
{
  guint32 grays[] = { 0x999999, 0x666666, 0x666666, 0x999999 };
  cairo_surface_t *checks = cairo_image_surface_create_for_data (
      (guint8 *) grays, CAIRO_FORMAT_RGB24, 2, 2, 2 * sizeof grays[0]);

  cairo_save (cr);
  cairo_scale (cr, CHECK_SIDE, CHECK_SIDE);
  cairo_set_source_surface (cr, checks, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_NEAREST);
  cairo_pattern_set_extend (cairo_get_source (cr), CAIRO_EXTEND_REPEAT);
  cairo_paint (cr);
  cairo_restore (cr);
  cairo_surface_finish (checks);
  cairo_surface_destroy (checks);
}

/* The frame may have been made for another view; it is drawn where its pixels now belong. */
static void
paint_picture (const Canvas *canvas, cairo_t *cr, cairo_surface_t *picture, int left, int right)
{
  const Viewport *viewport = &canvas->viewport;
  const View *view = &canvas->frame->view;
  double size = viewport->zoom / view->scale;

  cairo_save (cr);
  cairo_rectangle (cr, left, 0, right - left, viewport->height);
  cairo_clip (cr);
  cairo_translate (cr, round (viewport->left + view->area.x * size),
                   round (viewport->top + view->area.y * size));
  cairo_rectangle (cr, 0, 0, round (view->area.width * size), round (view->area.height * size));
  cairo_clip (cr);
  if (cairo_surface_get_content (picture) != CAIRO_CONTENT_COLOR)
    paint_checks (cr);

  cairo_scale (cr, size, size);
  cairo_set_source_surface (cr, picture, 0, 0);
  cairo_pattern_set_extend (cairo_get_source (cr), CAIRO_EXTEND_PAD);
  cairo_pattern_set_filter (cairo_get_source (cr), view->scale == 1 && size >= 1
                                                       ? CAIRO_FILTER_NEAREST
                                                       : CAIRO_FILTER_BILINEAR);
  cairo_paint (cr);
  cairo_restore (cr);
}

/* side is -1 for a caption to the left of x, and 1 for one to its right. */
static void
paint_caption (const Canvas *canvas, cairo_t *cr, const char *text, int x, int side)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (canvas->widget, text);
  int width, height;
  pango_layout_get_pixel_size (layout, &width, &height);
  width += 2 * CAPTION_PADDING;

  int left = side < 0 ? x - CAPTION_GAP - width : x + CAPTION_GAP;
  int top = MAX (canvas->viewport.top, 0) + CAPTION_GAP;
  cairo_set_source_rgba (cr, 0, 0, 0, 0.6);
  cairo_rectangle (cr, left, top, width, height + CAPTION_PADDING);
  cairo_fill (cr);

  cairo_set_source_rgb (cr, 1, 1, 1);
  cairo_move_to (cr, left + CAPTION_PADDING, top + CAPTION_PADDING / 2.0);
  pango_cairo_show_layout (cr, layout);
}

/* White on dark, which shows on any picture. */
static void
stroke_guide (cairo_t *cr)
{
  cairo_set_source_rgba (cr, 0, 0, 0, 0.6);
  cairo_set_line_width (cr, 3);
  cairo_stroke_preserve (cr);
  cairo_set_source_rgb (cr, 1, 1, 1);
  cairo_set_line_width (cr, 1);
  cairo_stroke (cr);
}

static void
paint_grip (cairo_t *cr, double x, double y)
{
  cairo_arc (cr, x, y, GRIP_REACH - 2, 0, 2 * G_PI);
  cairo_set_source_rgb (cr, 1, 1, 1);
  cairo_fill_preserve (cr);
  cairo_set_source_rgba (cr, 0, 0, 0, 0.6);
  cairo_stroke (cr);
}

static void
paint_divider (const Canvas *canvas, cairo_t *cr, int x)
{
  /* An image that is lower than the window is centred in it. */
  int top = MAX (canvas->viewport.top, 0);

  cairo_move_to (cr, x + 0.5, top);
  cairo_line_to (cr, x + 0.5, canvas->viewport.height - top);
  stroke_guide (cr);
  paint_grip (cr, x + 0.5, canvas->viewport.height / 2.0);

  paint_caption (canvas, cr, _ ("Before"), x, -1);
  paint_caption (canvas, cr, _ ("After"), x, 1);
}

static gboolean
has_ellipse (const Canvas *canvas)
{
  return canvas->ellipse.size > 0 && canvas->show != CANVAS_SHOW_BEFORE;
}

/* Where the whole image is in the window. */
static Box
locate_image (const Canvas *canvas)
{
  const Viewport *viewport = &canvas->viewport;

  return (Box){ viewport->left, viewport->top, viewport->image_width * viewport->zoom,
                viewport->image_height * viewport->zoom };
}

static void
paint_ellipse (const Canvas *canvas, cairo_t *cr)
{
  Box image = locate_image (canvas);
  double x = image.x + canvas->ellipse.x * image.width,
         y = image.y + canvas->ellipse.y * image.height;
  double across = canvas->ellipse.size / 2 * image.width,
         down = canvas->ellipse.size / 2 * image.height;

  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_scale (cr, across, down);
  cairo_new_path (cr);
  cairo_arc (cr, 0, 0, 1, 0, 2 * G_PI);
  cairo_restore (cr);
  stroke_guide (cr);

  paint_grip (cr, x, y);
  for (int side = -1; side <= 1; side += 2)
    {
      paint_grip (cr, x + side * across, y);
      paint_grip (cr, x, y + side * down);
    }
}

static int
split_position (const Canvas *canvas)
{
  return (int) (canvas->split * canvas->viewport.width);
}

static void
draw (cairo_t *cr, void *data)
{
  const Canvas *canvas = data;
  const Frame *frame = canvas->frame;
  int width = canvas->viewport.width;

  /* A shade darker than the dialog, in any theme. */
  cairo_set_source_rgba (cr, 0, 0, 0, 0.18);
  cairo_paint (cr);
  if (frame == NULL)
    return;

  CanvasShow show = frame->after != NULL ? canvas->show : CANVAS_SHOW_BEFORE;
  int boundary = show == CANVAS_SHOW_BEFORE  ? width
                 : show == CANVAS_SHOW_AFTER ? 0
                                             : split_position (canvas);
  if (show != CANVAS_SHOW_AFTER)
    paint_picture (canvas, cr, frame->before, 0, boundary);
  if (show != CANVAS_SHOW_BEFORE)
    paint_picture (canvas, cr, frame->after, boundary, width);
  if (show == CANVAS_SHOW_SPLIT)
    paint_divider (canvas, cr, boundary);
  if (has_ellipse (canvas))
    paint_ellipse (canvas, cr);
}

void
canvas_take_frame (Canvas *canvas, Frame *frame)
{
  g_clear_pointer (&canvas->frame, frame_free);
  canvas->frame = frame;
  gtk_widget_queue_draw (canvas->widget);
}

void
canvas_show (Canvas *canvas, CanvasShow show)
{
  canvas->show = show;
  gtk_widget_queue_draw (canvas->widget);
}

void
canvas_set_ellipse (Canvas *canvas, const Ellipse *ellipse)
{
  canvas->ellipse = *ellipse;
  gtk_widget_queue_draw (canvas->widget);
}

/* Moving ------------------------------------------------------------------------------------- */

static void
announce_move (Canvas *canvas)
{
  gtk_widget_queue_draw (canvas->widget);
  canvas->moved (&canvas->viewport, canvas->data);
}

static void
zoom_at (Canvas *canvas, double zoom, double x, double y)
{
  viewport_zoom (&canvas->viewport, zoom, x, y);
  announce_move (canvas);
}

static void
zoom_at_centre (Canvas *canvas, double zoom)
{
  zoom_at (canvas, zoom, canvas->viewport.width / 2.0, canvas->viewport.height / 2.0);
}

void
canvas_zoom_in (Canvas *canvas)
{
  zoom_at_centre (canvas, viewport_next_zoom (&canvas->viewport, 1));
}

void
canvas_zoom_out (Canvas *canvas)
{
  zoom_at_centre (canvas, viewport_next_zoom (&canvas->viewport, -1));
}

void
canvas_zoom_actual (Canvas *canvas)
{
  zoom_at_centre (canvas, 1);
}

void
canvas_zoom_fit (Canvas *canvas)
{
  zoom_at_centre (canvas, 0);
}

static gboolean
pan (Canvas *canvas, int right, int down)
{
  viewport_pan (&canvas->viewport, right, down);
  announce_move (canvas);
  return TRUE;
}

static gboolean
on_configure (GtkWidget *widget, GdkEventConfigure *event, Canvas *canvas)
{
  if (event->width != canvas->viewport.width || event->height != canvas->viewport.height)
    {
      viewport_resize (&canvas->viewport, event->width, event->height);
      announce_move (canvas);
    }
  return FALSE;
}

/* From the ellipse's center to a point of the window, in shares of the image. */
static void
measure_from_center (const Canvas *canvas, double x, double y, double *right, double *down)
{
  Box image = locate_image (canvas);

  *right = (x - image.x) / image.width - canvas->ellipse.x;
  *down = (y - image.y) / image.height - canvas->ellipse.y;
}

static Drag
find_ellipse_drag (const Canvas *canvas, double x, double y)
{
  Box image = locate_image (canvas);
  double right, down;

  measure_from_center (canvas, x, y, &right, &down);
  double pixels = hypot (right * image.width, down * image.height);
  if (pixels <= GRIP_REACH / 2.0)
    return DRAG_ELLIPSE;

  double to_edge = pixels * (canvas->ellipse.size / 2 / hypot (right, down) - 1);
  if (fabs (to_edge) <= GRIP_REACH)
    return DRAG_ELLIPSE_EDGE;

  /* Where the picture can be panned, the ellipse moves only by its middle. */
  gboolean can_pan =
      image.width > canvas->viewport.width + 1 || image.height > canvas->viewport.height + 1;
  return to_edge > 0 && (!can_pan || pixels <= 2 * GRIP_REACH) ? DRAG_ELLIPSE : DRAG_PICTURE;
}

/* What a drag from this point would move. */
static Drag
find_drag (const Canvas *canvas, double x, double y)
{
  if (canvas->show == CANVAS_SHOW_SPLIT && fabs (x - split_position (canvas)) <= GRIP_REACH)
    return DRAG_SPLIT;
  return has_ellipse (canvas) ? find_ellipse_drag (canvas, x, y) : DRAG_PICTURE;
}

static void
drag_ellipse (Canvas *canvas, double x, double y)
{
  Ellipse ellipse = canvas->ellipse;
  double right, down;

  measure_from_center (canvas, x, y, &right, &down);
  if (canvas->drag == DRAG_ELLIPSE_EDGE)
    ellipse.size = CLAMP (2 * hypot (right, down), MIN_ELLIPSE_SIZE, 1);
  else
    {
      ellipse.x = CLAMP (ellipse.x + right - canvas->grip_x, 0, 1);
      ellipse.y = CLAMP (ellipse.y + down - canvas->grip_y, 0, 1);
    }
  canvas->dragged (&ellipse, canvas->data);
}

static gboolean
on_press (GtkWidget *widget, GdkEventButton *event, Canvas *canvas)
{
  gtk_widget_grab_focus (widget);
  if (event->type == GDK_2BUTTON_PRESS)
    zoom_at (canvas, canvas->viewport.zoom == 1 ? 0 : 1, event->x, event->y);

  canvas->drag = find_drag (canvas, event->x, event->y);
  measure_from_center (canvas, event->x, event->y, &canvas->grip_x, &canvas->grip_y);
  canvas->pointer_x = (int) event->x;
  canvas->pointer_y = (int) event->y;
  return TRUE;
}

static gboolean
on_release (GtkWidget *widget, GdkEventButton *event, Canvas *canvas)
{
  canvas->drag = DRAG_NOTHING;
  return TRUE;
}

static void
set_cursor (GtkWidget *widget, GdkCursorType type)
{
  GdkCursor *cursor = gdk_cursor_new_for_display (gtk_widget_get_display (widget), type);

  gdk_window_set_cursor (gtk_widget_get_window (widget), cursor);
  host_cursor_unref (cursor);
}

static gboolean
on_motion (GtkWidget *widget, GdkEventMotion *event, Canvas *canvas)
{
  static const GdkCursorType cursors[] = {
    [DRAG_PICTURE] = GDK_FLEUR,
    [DRAG_SPLIT] = GDK_SB_H_DOUBLE_ARROW,
    [DRAG_ELLIPSE] = GDK_HAND1,
    [DRAG_ELLIPSE_EDGE] = GDK_SIZING,
  };
  int x = (int) event->x, y = (int) event->y;

  switch (canvas->drag)
    {
    case DRAG_NOTHING:
      set_cursor (widget, cursors[find_drag (canvas, x, y)]);
      break;
    case DRAG_PICTURE:
      pan (canvas, x - canvas->pointer_x, y - canvas->pointer_y);
      break;
    case DRAG_ELLIPSE:
    case DRAG_ELLIPSE_EDGE:
      drag_ellipse (canvas, event->x, event->y);
      break;
    case DRAG_SPLIT:
      canvas->split = fmin (fmax (event->x / canvas->viewport.width, 0), 1);
      gtk_widget_queue_draw (widget);
      break;
    }
  canvas->pointer_x = x;
  canvas->pointer_y = y;
  return TRUE;
}

static gboolean
on_scroll (GtkWidget *widget, GdkEventScroll *event, Canvas *canvas)
{
  if (event->direction != GDK_SCROLL_UP && event->direction != GDK_SCROLL_DOWN)
    return FALSE;

  int direction = event->direction == GDK_SCROLL_UP ? 1 : -1;
  zoom_at (canvas, viewport_next_zoom (&canvas->viewport, direction), event->x, event->y);
  return TRUE;
}

static gboolean
on_key (GtkWidget *widget, GdkEventKey *event, Canvas *canvas)
{
  switch (event->keyval)
    {
    case GDK_KEY_Left:
      return pan (canvas, KEY_PAN, 0);
    case GDK_KEY_Right:
      return pan (canvas, -KEY_PAN, 0);
    case GDK_KEY_Up:
      return pan (canvas, 0, KEY_PAN);
    case GDK_KEY_Down:
      return pan (canvas, 0, -KEY_PAN);
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
      canvas_zoom_in (canvas);
      return TRUE;
    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
      canvas_zoom_out (canvas);
      return TRUE;
    case GDK_KEY_1:
      canvas_zoom_actual (canvas);
      return TRUE;
    default:
      return FALSE;
    }
}

static void
canvas_free (void *data)
{
  Canvas *canvas = data;

  g_clear_pointer (&canvas->frame, frame_free);
  g_free (canvas);
}

Canvas *
canvas_new (const GeglRectangle *image, const GeglRectangle *part, CanvasMovedFunc moved,
            EllipseFunc dragged, void *data)
{
  Canvas *canvas = g_new (Canvas, 1);
  GtkWidget *widget = host_canvas_new (draw, canvas);

  *canvas = (Canvas){
    .widget = widget,
    .moved = moved,
    .dragged = dragged,
    .data = data,
    .viewport = { image->width, image->height, .zoom = 1, .fitted = *part },
    .show = CANVAS_SHOW_AFTER,
    .split = 0.5,
  };
  g_object_set_data_full (G_OBJECT (widget), "canvas", canvas, canvas_free);

  gtk_widget_set_can_focus (widget, TRUE);
  gtk_widget_add_events (widget, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK
                                     | GDK_POINTER_MOTION_MASK | GDK_SCROLL_MASK
                                     | GDK_KEY_PRESS_MASK);
  g_signal_connect (widget, "configure-event", G_CALLBACK (on_configure), canvas);
  g_signal_connect (widget, "button-press-event", G_CALLBACK (on_press), canvas);
  g_signal_connect (widget, "button-release-event", G_CALLBACK (on_release), canvas);
  g_signal_connect (widget, "motion-notify-event", G_CALLBACK (on_motion), canvas);
  g_signal_connect (widget, "scroll-event", G_CALLBACK (on_scroll), canvas);
  g_signal_connect (widget, "key-press-event", G_CALLBACK (on_key), canvas);
  return canvas;
}

GtkWidget *
canvas_get_widget (const Canvas *canvas)
{
  return canvas->widget;
}
