/* The chart of a report: of block sizes if any were tried, else of image sizes if there are
 * several, else of the devices side by side. One routine draws it for the screen, SVG and PNG. */
#pragma once

#include "painter.h"
#include "results.h"

/* With its title, and no background. */
void chart_draw (const Painter *painter, const Results *results, Box box);

/* These are black on white, and end with the notes. */
char *chart_to_svg (const Results *results);
GBytes *chart_to_png (const Results *results, GError **error);
cairo_surface_t *chart_to_surface (const Results *results);

/* Whether a file that starts with these bytes was made by those functions. */
#define CHART_OPENING_SIZE 512
gboolean chart_recognise (const char *opening, gsize size);

/* Each kind, for chart.c. All have at least one time to show. */
void chart_draw_devices (const Painter *painter, const Results *results, Box box);
double chart_devices_height (const Results *results);
void chart_draw_sizes (const Painter *painter, const Results *results, Box box);
void chart_draw_blocks (const Painter *painter, const Results *results, Box box);
