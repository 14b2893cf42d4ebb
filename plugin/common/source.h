/* A GEGL buffer as the engine's image. Pixels travel in bands, in the buffer's own format. */
#pragma once

#include <gegl.h>
#include <linseed.h>

typedef struct
{
  const Babl *babl;
  int channels;
  LinseedSample sample;
  LinseedLight light;
} PixelFormat;

/* The format in which the engine gets pixels that are stored as native. It keeps their primaries
 * and curve; half, double and 32-bit integer samples travel as float. */
PixelFormat pixel_format_for (const Babl *native);

/* Bands end on multiples of this many rows. A conduit's tiles must too, and without one a band that
 * ended inside a tile would send it to GIMP twice. */
#define SOURCE_TILE_ROWS 128

/* A quicker way to the pixels than through buffers. A write replaces each tile that it touches. */
typedef struct Conduit Conduit;
struct Conduit
{
  void (*read) (Conduit *conduit, const GeglRectangle *region, void *pixels, gsize stride);
  void (*write) (Conduit *conduit, const GeglRectangle *region, const void *pixels, gsize stride);
};

typedef struct
{
  GeglBuffer *buffer;
  GeglRectangle extent; /* the part of the buffer that is the image */
  PixelFormat format;
  Conduit *conduit; /* if not NULL, stands in for the buffer and for a target */
} Source;

/* The source must outlive the image, or the job. */
LinseedImage *source_new_image (const Source *source, GError **error);
LinseedJob *source_new_job (const Source *source, LinseedEngine *engine,
                            const LinseedRecipe *recipe, GError **error);

/* How many rows source_render() makes at a time. */
int source_band_height (LinseedJob *job);

/* Writes a region of the job's result to the same place in target. progress may be NULL. */
gboolean source_render (const Source *source, LinseedJob *job, const GeglRectangle *region,
                        GeglBuffer *target, LinseedProgressFunc progress, void *data,
                        GError **error);
