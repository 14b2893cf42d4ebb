/* The plot of a timing report. One routine draws it for the screen, SVG and PNG. */
#pragma once

#include "report/plot/painter.h"
#include "report/timing/results.h"

/* With its title, and no background. */
void plot_draw (const Painter *painter, const Results *results, Box box);

/* These are black on white, and end with the notes. */
char *plot_to_svg (const Results *results);
GBytes *plot_to_png (const Results *results, GError **error);
cairo_surface_t *plot_to_surface (const Results *results);

/* Whether a file that starts with these bytes was made by those functions. */
#define PLOT_OPENING_SIZE 512
gboolean plot_recognise (const char *opening, gsize size);

/* Each kind, for plot.c. All have at least one time to show. */
void plot_draw_devices (const Painter *painter, const Results *results, Box box);
double plot_devices_height (const Results *results);
void plot_draw_sizes (const Painter *painter, const Results *results, Box box);
void plot_draw_blocks (const Painter *painter, const Results *results, Box box);
