/* Text grids: rows of numbers, of which those above 0 are inside. */
#pragma once

#include "io/message.h"

typedef struct
{
  int width, height;
  guint8 *cells; /* 1 for inside, or else 0 */
} BatchGrid;

/* Whether a file starts with a number, as a text grid does. */
gboolean batch_grid_sniff (int fd);
/* An error names the line and the column. */
BatchGrid *batch_grid_parse (GBytes *file, GError **error);
void batch_grid_free (BatchGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchGrid, batch_grid_free)
