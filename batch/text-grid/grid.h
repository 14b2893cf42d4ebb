/* Text charts: rows of numbers, of which those above 0 are inside. */
#pragma once

#include "formats/format.h"

typedef struct
{
  int width, height;
  guint8 *cells; /* 1 for inside, or else 0 */
} BatchChart;

/* Whether a file starts with a number, as a chart does. */
gboolean batch_chart_sniff (int fd);
/* An error names the line and the column. */
BatchChart *batch_chart_parse (GBytes *file, GError **error);
void batch_chart_free (BatchChart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchChart, batch_chart_free)
