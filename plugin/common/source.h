/* GEGL's and GIMP's pixels as the engine's image. They travel in bands, in their own format. */
#pragma once

#include "color/icc-curve.h"

#include <gegl.h>
#include <linseed.h>

typedef struct
{
  const Babl *babl;
  int channels;
  LinseedSample sample;
  LinseedLight light;
  IccCurve *curve; /* NULL if the light says it all; never freed, like babl's formats */
} PixelFormat;

/* The format in which the engine gets pixels that are stored as native. It keeps their primaries
 * and curve; half, double and 32-bit integer samples travel as float. */
PixelFormat pixel_format_for (const Babl *native);
/* Takes the light and the curve from an ICC profile. */
void pixel_format_set_profile (PixelFormat *format, const void *profile, gsize size);

/* Where the subject is: rows of bytes, 255 on the subject, stretched over the image. */
typedef struct
{
  guint8 *pixels; /* NULL for no map */
  int width, height;
} FocusMap;

/* Bands end on multiples of this many rows, so that each of GIMP's tiles is written once. */
#define SOURCE_TILE_ROWS 128

typedef struct Source Source;
struct Source
{
  GeglBuffer *buffer;   /* NULL under direct tile access */
  GeglRectangle extent; /* the part of the buffer that is the image */
  PixelFormat format;

  /* How the image's pixels come in and the result's go out. data is theirs. */
  void (*read) (const Source *source, const GeglRectangle *region, void *pixels, gsize stride);
  void (*write) (const Source *source, const GeglRectangle *region, const void *pixels,
                 gsize stride);
  void *data;

  FocusMap focus_map;
};

/* Reads a part of the buffer, and writes to the same place in target, which is NULL if nothing will
 * be rendered. It takes no references. */
Source source_for_buffer (GeglBuffer *buffer, const GeglRectangle *extent, PixelFormat format,
                          GeglBuffer *target);

/* The source must outlive the image, or the job. */
LinseedImage *source_new_image (const Source *source, GError **error);
LinseedJob *source_new_job (const Source *source, LinseedEngine *engine,
                            const LinseedRecipe *recipe, GError **error);

/* How many rows source_render() makes at a time. */
int source_band_height (LinseedJob *job);

/* Writes a region of the job's result. progress may be NULL. */
gboolean source_render (const Source *source, LinseedJob *job, const GeglRectangle *region,
                        LinseedProgressFunc progress, void *data, GError **error);
