/* The axes of a plot. */
#pragma once

#include "report/plot/painter.h"

typedef struct
{
  double low, high;
  gboolean is_log;
  gboolean is_count; /* its figures are shortened, as in 10M */
  double from, to;   /* where they lie */
} Axis;

/* Round limits that take in the values. A linear axis starts at 0. */
Axis axis_around (double least, double most, gboolean is_log);
double axis_place (const Axis *axis, double value);
/* Lays the axis along the bottom or the left of a plot, with grid lines, figures and a title. They
 * take AXIS_DEPTH below it or AXIS_WIDTH beside it. */
void axis_draw (const Painter *painter, Axis *axis, Box plot, gboolean upright, const char *title);

#define AXIS_DEPTH (2 * LINE_HEIGHT + SPACE)
#define AXIS_WIDTH 76.0
