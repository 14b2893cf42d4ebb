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

typedef struct
{
  GeglBuffer *buffer;
  GeglRectangle extent; /* the part of the buffer that is the image */
  PixelFormat format;
} Source;

/* The source must outlive the job. */
LinseedJob *source_new_job (const Source *source, LinseedEngine *engine,
                            const LinseedRecipe *recipe, GError **error);

/* Writes a region of the job's result to the same place in target. progress may be NULL. */
gboolean source_render (const Source *source, LinseedJob *job, const GeglRectangle *region,
                        GeglBuffer *target, LinseedProgressFunc progress, void *data,
                        GError **error);
