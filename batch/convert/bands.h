/* A picture's rows, made a band at a time, from the top. */
#pragma once

#include "io/message.h"

typedef struct BatchBands BatchBands;
typedef gboolean (*BatchBandFunc) (void *data, int y, int rows, guint8 *pixels, GError **error);

/* With works_ahead, a thread makes the next band while the rows of one are in use. It starts when
 * the first row is asked for. */
BatchBands *batch_bands_new (gsize row_size, int height, int band_height, gboolean works_ahead,
                             BatchBandFunc make_band, void *data, GError **error);
/* Rows are asked for in order, by one thread at a time. Each lasts until the next call. */
const guint8 *batch_bands_get_row (BatchBands *bands, int y, GError **error);
/* Waits for the band that is being made. */
void batch_bands_free (BatchBands *bands);
