/* The filtered picture as a libvips image: an encoder pulls its rows, the engine renders them a
 * band at a time, and the engine pulls rows from the reader in turn. */
#pragma once

#include "convert/reader.h"

/* How far a file is; any thread may read it with atomic loads. */
typedef struct
{
  int permille;
  int kilopixels;
} BatchGauge;

typedef struct
{
  VipsImage *image;
  GError *error; /* why its rows could not be made, or NULL */
  const LinseedDevice *device;
  gboolean clipped;
  double read_ms, filter_ms;

  BatchReader *reader;
  LinseedEngine *engine;
  LinseedRecipe *recipe;
  BatchGauge *gauge;
  gboolean turn;
  int width, height; /* of a filtered frame */

  int frame_index;
  VipsImage *frame;
  LinseedJob *job;
  guint8 *band;
  int band_height;        /* the rows that there is room for */
  int band_top, band_end; /* the rows that it holds, counted in the frame */
} BatchStream;

/* With upright, the pixels are turned as the orientation tag says; without, the recipe is. */
BatchStream *batch_stream_new (BatchReader *reader, LinseedEngine *engine,
                               const LinseedRecipe *recipe, gboolean upright, BatchGauge *gauge,
                               GError **error);
void batch_stream_free (BatchStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchStream, batch_stream_free)
