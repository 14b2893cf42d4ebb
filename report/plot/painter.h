/* What the plots are drawn with: text, colours, lines and markers. Lengths are pixels. */
#pragma once

#include <pango/pangocairo.h>

#define LINE_HEIGHT 18.0
#define SPACE 8.0

typedef struct
{
  double red, green, blue;
} Color;

typedef struct
{
  double x, y, width, height;
} Box;

typedef struct
{
  cairo_t *cr;
  Color ink;
  /* If set, text goes here as SVG elements, so that it can be selected, searched and edited. */
  GString *svg_text;
} Painter;

typedef enum
{
  TEXT_LEFT = 0,
  TEXT_CENTRE = 1,
  TEXT_RIGHT = 2,
  TEXT_FAINT = 1 << 2,
  TEXT_TITLE = 1 << 3,
  TEXT_VERTICAL = 1 << 4, /* running upwards */
} TextStyle;

double painter_measure (const Painter *painter, const char *text, int style);
/* One line with its middle at y, cut short if it is wider than space. */
void painter_write (const Painter *painter, double x, double y, double space, const char *text,
                    int style);
/* Faint lines that fill the box's width from its top. Returns their height. */
double painter_write_paragraph (const Painter *painter, Box box, const char *text);

/* The ink, thinned to this strength. */
void painter_use_ink (const Painter *painter, double strength);
/* Okabe and Ito's colours, which readers with any common colour blindness can tell apart. */
void painter_use_color (const Painter *painter, guint index);
void painter_draw_line (const Painter *painter, double x0, double y0, double x1, double y1);
/* Each index has its own pair of colour and shape. */
void painter_draw_marker (const Painter *painter, guint index, double x, double y, gboolean hollow);

/* A plot's legend: entries that follow each other like words. */

/* An entry's sign may reach this far from its middle. */
#define LEGEND_SIGN_REACH 10.0

typedef struct
{
  const Painter *painter;
  Box space;
  double x, y; /* of the next entry, from the space's corner */
} Legend;

/* Writes a name, with a faint detail or NULL, and gives the middle of the sign that the caller is
 * to draw. Returns FALSE once the space is full. */
gboolean legend_add (Legend *legend, const char *name, const char *detail, double *x, double *y);
/* Of the lines so far, with a gap below them. */
double legend_height (const Legend *legend);
