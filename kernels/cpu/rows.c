#include "cpu/rows.h"

#include "cpu/shuffles.h"

/* Calls function with its first argument, the format, known at compile time but for its light. */
#define CASE(function, format, sample, channels, ...)                                              \
  case (sample) *4 + (channels):                                                                   \
    function ((LsFormat){ sample, channels, (format).linear }, __VA_ARGS__);                       \
    break;
#define CASES(function, format, sample, ...)                                                       \
  CASE (function, format, sample, 1, __VA_ARGS__)                                                  \
  CASE (function, format, sample, 2, __VA_ARGS__)                                                  \
  CASE (function, format, sample, 3, __VA_ARGS__)                                                  \
  CASE (function, format, sample, 4, __VA_ARGS__)
#define WITH_FORMAT(function, format, ...)                                                         \
  switch ((format).sample * 4 + (format).channels)                                                 \
    {                                                                                              \
      CASES (function, format, LS_U8, __VA_ARGS__)                                                 \
      CASES (function, format, LS_U16, __VA_ARGS__)                                                \
      CASES (function, format, LS_FLOAT, __VA_ARGS__)                                              \
    }

/* Samples travel in lanes of up to four bytes, as many together as divide the pixel evenly. */
LS_INLINE int
samples_per_lane (LsFormat format)
{
  if (format.sample == LS_U8)
    return format.channels;
  return format.sample == LS_U16 && ls_has_alpha (format) ? 2 : 1;
}

LS_INLINE LsPixel
load_pixels (const uint8_t *from, LsFormat format)
{
  int together = samples_per_lane (format);
  int bits = 8 * ls_sample_size (format);
  int size = together * ls_sample_size (format);
  LsInts lanes[4] = { 0 };
  LsPixel pixel = { 0 };

  LS_EACH_CHANNEL (i, format.channels / together)
    lanes[i] = ls_widen (from + i * size * LS_LANES, size);
  ls_unzip (lanes, format.channels / together);
  LS_EACH_CHANNEL (c, format.channels)
    {
      LsWords sample = (LsWords) lanes[c / together] >> (c % together * bits);

      pixel.c[c] = (LsInts) (c % together == together - 1 ? sample : sample & ((1u << bits) - 1));
    }
  return pixel;
}

LS_INLINE void
store_pixels (uint8_t *to, LsFormat format, LsPixel pixel)
{
  int together = samples_per_lane (format);
  int bits = 8 * ls_sample_size (format);
  int size = together * ls_sample_size (format);
  LsInts lanes[4] = { 0 };

  LS_EACH_CHANNEL (c, format.channels)
    lanes[c / together] |= (LsInts) ((LsWords) pixel.c[c] << (c % together * bits));
  ls_zip (lanes, format.channels / together);
  LS_EACH_CHANNEL (i, format.channels / together)
    ls_narrow (to + i * size * LS_LANES, size, lanes[i]);
}

/* These take at least a vector of pixels; the last vector overlaps the one before it. */
#define EACH_VECTOR(x, count, lanes)                                                               \
  for (int x = 0, next = 0; next < (count); next += (lanes), x = ls_min (next, (count) - (lanes)))

LS_INLINE void
read_samples (LsFormat format, const uint8_t *from, int count, int32_t *samples, int pitch)
{
  EACH_VECTOR (x, count, LS_LANES)
    {
      LsPixel pixel = load_pixels (from + x * ls_pixel_step (format), format);

      LS_EACH_CHANNEL (c, format.channels)
        ls_store (samples + c * pitch + x, pixel.c[c]);
    }
}

LS_INLINE void
write_samples (LsFormat format, uint8_t *to, int count, const int32_t *samples, int pitch)
{
  EACH_VECTOR (x, count, LS_LANES)
    {
      LsPixel pixel = { 0 };

      LS_EACH_CHANNEL (c, format.channels)
        pixel.c[c] = ls_load (samples + c * pitch + x);
      store_pixels (to + x * ls_pixel_step (format), format, pixel);
    }
}

LS_INLINE void
read_values_as (LsFormat format, LsWorking working, const uint8_t *from, int count, float *values,
                int pitch)
{
  EACH_VECTOR (x, count, LS_LANES)
    {
      LsPixel pixel = load_pixels (from + x * ls_pixel_step (format), format);
      LsValues worked = ls_to_working (pixel, format, working);

      LS_EACH_CHANNEL (c, ls_min (working.channels, format.channels))
        ls_store (values + c * pitch + x, ls_bits (worked.c[c]));
    }
}

LS_INLINE void
write_values_as (LsFormat format, LsWorking working, uint8_t *to, int count, const float *values,
                 int pitch)
{
  EACH_VECTOR (x, count, LS_LANES)
    {
      LsValues worked = { 0 };

      LS_EACH_CHANNEL (c, format.channels)
        worked.c[c] = ls_load_floats (values + c * pitch + x);
      store_pixels (to + x * ls_pixel_step (format), format,
                    ls_from_working (worked, format, working));
    }
}

/* The two common cases get loops with no branch in them: no conversion, and 8-bit samples in
 * linear light. */
#define WITH_WORKING(function, format, working, ...)                                               \
  do                                                                                               \
    {                                                                                              \
      LsFormat encoded = { (format).sample, (format).channels, 0 };                                \
      bool whole = !(working).gray && (working).channels == (format).channels;                     \
                                                                                                   \
      if (whole && (working).linear == (format).linear)                                            \
        function (encoded, (LsWorking){ .channels = 4 }, __VA_ARGS__);                             \
      else if (whole && (format).sample == LS_U8 && (working).linear && (working).rough)           \
        function (encoded, (LsWorking){ .channels = 4, .linear = 1, .rough = 1 }, __VA_ARGS__);    \
      else                                                                                         \
        function (format, working, __VA_ARGS__);                                                   \
    }                                                                                              \
  while (0)

LS_INLINE void
read_values (LsFormat format, LsWorking working, const uint8_t *from, int count, float *values,
             int pitch)
{
  WITH_WORKING (read_values_as, format, working, from, count, values, pitch);
}

LS_INLINE void
write_values (LsFormat format, LsWorking working, uint8_t *to, int count, const float *values,
              int pitch)
{
  WITH_WORKING (write_values_as, format, working, to, count, values, pitch);
}

/* The part of a span that lies in the picture (or the nearest pixel, if none does), ready to be
 * read in whole vectors. */
typedef struct
{
  int offset, count;
  const uint8_t *pixels;
  uint8_t short_row[LS_LANES * 16];
} Inside;

LS_INLINE void
find_inside (Inside *inside, const LsPlane *plane, LsSpan span, size_t least_bytes)
{
  int first = ls_clamp (span.x, 0, plane->layout.width - 1);
  int last = ls_clamp (span.x + span.count - 1, 0, plane->layout.width - 1);
  size_t bytes = (size_t) (last - first + 1) * ls_pixel_step (plane->layout.format);

  inside->offset = ls_clamp (first - span.x, 0, span.count - 1);
  inside->count = last - first + 1;
  inside->pixels = ls_pixel_at (plane, first, span.y);
  if (bytes < least_bytes)
    {
      memset (inside->short_row, 0, sizeof inside->short_row);
      inside->pixels = memcpy (inside->short_row, inside->pixels, bytes);
    }
  ls_prefetch (plane, span);
}

/* Spreads the first and last of the elements that were read over the rest of the span. */
LS_INLINE void
repeat_edges (void *elements, int size, const Inside *inside, int count)
{
  uint8_t *bytes = elements;
  int end = inside->offset + inside->count;

  for (int x = 0; x < inside->offset; x++)
    memcpy (bytes + x * size, bytes + inside->offset * size, size);
  for (int x = end; x < count; x++)
    memcpy (bytes + x * size, bytes + (end - 1) * size, size);
}

void
ls_read_samples (const LsPlane *plane, LsSpan span, int32_t *samples, int pitch)
{
  LsFormat format = plane->layout.format;
  Inside inside;

  find_inside (&inside, plane, span,
               format.sample == LS_WORKING ? 0 : LS_LANES * ls_pixel_step (format));
  WITH_FORMAT (read_samples, format, inside.pixels, ls_max (inside.count, LS_LANES),
               samples + inside.offset, pitch);
  for (int c = 0; c < format.channels; c++)
    {
      if (format.sample == LS_WORKING)
        memcpy (samples + c * pitch + inside.offset, inside.pixels + c * plane->layout.pitch,
                inside.count * sizeof *samples);
      repeat_edges (samples + c * pitch, sizeof *samples, &inside, span.count);
    }
}

void
ls_read_values (const LsPlane *plane, LsSpan span, const LsWorking *working, float *values,
                int pitch)
{
  LsFormat format = plane->layout.format;
  Inside inside;

  if (format.sample == LS_WORKING)
    {
      ls_read_samples (plane, span, (int32_t *) values, pitch);
      return;
    }

  find_inside (&inside, plane, span, LS_LANES * ls_pixel_step (format));
  WITH_FORMAT (read_values, format, *working, inside.pixels, ls_max (inside.count, LS_LANES),
               values + inside.offset, pitch);
  for (int c = 0; c < working->channels; c++)
    repeat_edges (values + c * pitch, sizeof *values, &inside, span.count);
}

void
ls_read_shorts (const LsPlane *plane, LsSpan span, uint16_t factor, uint16_t *shorts)
{
  int channels = plane->layout.format.channels;
  Inside inside;

  find_inside (&inside, plane, span, LS_SHORT_LANES);

  const uint8_t *from = inside.pixels;
  uint16_t *to = shorts + inside.offset * channels;
  int count = ls_max (inside.count * channels, LS_SHORT_LANES);

  EACH_VECTOR (i, count, LS_SHORT_LANES)
    ls_store (to + i, (LsInts) (ls_widen_bytes (from + i) * factor));
  repeat_edges (shorts, channels * (int) sizeof *shorts, &inside, span.count);
}

void
ls_write_samples (const LsPlane *plane, LsSpan span, const int32_t *samples, int pitch)
{
  LsFormat format = plane->layout.format;
  uint8_t *row = ls_pixel_at (plane, span.x, span.y);
  uint8_t short_row[LS_LANES * 16];

  ls_prefetch (plane, span);
  if (format.sample == LS_WORKING)
    {
      for (int c = 0; c < format.channels; c++)
        memcpy (row + c * plane->layout.pitch, samples + c * pitch, span.count * sizeof *samples);
      return;
    }

  WITH_FORMAT (write_samples, format, span.count < LS_LANES ? short_row : row,
               ls_max (span.count, LS_LANES), samples, pitch);
  if (span.count < LS_LANES)
    memcpy (row, short_row, (size_t) span.count * ls_pixel_step (format));
}

void
ls_write_values (const LsPlane *plane, LsSpan span, const LsWorking *working, const float *values,
                 int pitch)
{
  LsFormat format = plane->layout.format;
  uint8_t *row = ls_pixel_at (plane, span.x, span.y);
  uint8_t short_row[LS_LANES * 16];

  if (format.sample == LS_WORKING)
    {
      ls_write_samples (plane, span, (const int32_t *) values, pitch);
      return;
    }

  ls_prefetch (plane, span);

  WITH_FORMAT (write_values, format, *working, span.count < LS_LANES ? short_row : row,
               ls_max (span.count, LS_LANES), values, pitch);
  if (span.count < LS_LANES)
    memcpy (row, short_row, (size_t) span.count * ls_pixel_step (format));
}

bool
ls_is_opaque (const LsPlane *plane, LsRect rect, int margin)
{
  LsFormat format = plane->layout.format;
  int step = ls_pixel_step (format);
  int size = ls_sample_size (format);
  const float one = 1;
  uint8_t alpha[LS_VECTOR_SIZE] = { 0 };
  uint8_t opaque[LS_VECTOR_SIZE] = { 0 };

  if (!ls_has_alpha (format))
    return true;

  /* A pixel with alpha divides a vector, so one mask serves wherever a pixel starts. */
  for (int at = step - size; at < LS_VECTOR_SIZE; at += step)
    {
      memset (alpha + at, 0xff, size);
      memcpy (opaque + at, format.sample == LS_FLOAT ? (const void *) &one : alpha + at, size);
    }

  int end = ls_min (rect.y + rect.height + margin, plane->layout.height);

  for (int y = ls_max (rect.y - margin, 0); y < end; y++)
    {
      Inside inside;
      LsInts differences = { 0 };

      find_inside (&inside, plane, (LsSpan){ rect.x - margin, y, rect.width + 2 * margin }, 0);

      int bytes = inside.count * step;

      if (bytes < LS_VECTOR_SIZE)
        {
          memcpy (inside.short_row, opaque, sizeof opaque);
          inside.pixels = memcpy (inside.short_row, inside.pixels, bytes);
          bytes = LS_VECTOR_SIZE;
        }
      EACH_VECTOR (i, bytes, LS_VECTOR_SIZE)
        differences |= (ls_load (inside.pixels + i) & ls_load (alpha)) ^ ls_load (opaque);
      if (ls_lane_bits (differences != 0) != 0)
        return false;
    }
  return true;
}
