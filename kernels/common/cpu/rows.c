#include "common/cpu/rows.h"

#include "common/cpu/shuffles.h"

/* Samples travel in lanes of up to four bytes, as many together as divide the pixel evenly. */
LS_INLINE int
samples_per_lane (LsFormat format)
{
  if (format.sample == LS_U8)
    return format.channels;
  return format.sample == LS_U16 && ls_has_alpha (format) ? 2 : 1;
}

LS_INLINE LsPixel
load_pixels (const uint8_t *from, ptrdiff_t ahead, LsFormat format)
{
  int together = samples_per_lane (format);
  int bits = 8 * ls_sample_size (format);
  int size = together * ls_sample_size (format);
  LsInts lanes[4] = { 0 };
  LsPixel pixel = { 0 };

  ls_prefetch (from, ahead, LS_LANES * ls_pixel_stride (format));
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
store_pixels (uint8_t *to, ptrdiff_t ahead, LsFormat format, LsPixel pixel)
{
  int together = samples_per_lane (format);
  int bits = 8 * ls_sample_size (format);
  int size = together * ls_sample_size (format);
  LsInts lanes[4] = { 0 };

  ls_prefetch (to, ahead, LS_LANES * ls_pixel_stride (format));
  LS_EACH_CHANNEL (c, format.channels)
    lanes[c / together] |= (LsInts) ((LsWords) pixel.c[c] << (c % together * bits));
  ls_zip (lanes, format.channels / together);
  LS_EACH_CHANNEL (i, format.channels / together)
    ls_narrow (to + i * size * LS_LANES, size, lanes[i]);
}

/* Of to and from, the one in a plane is given again, for looking ahead. */
LS_INLINE void
copy_words (void *to, const void *from, int count, const uint8_t *in_plane, ptrdiff_t ahead)
{
  if (count < LS_LANES)
    memcpy (to, from, (size_t) count * 4);
  else
    LS_EACH_VECTOR (x, count, LS_LANES)
      {
        ls_prefetch (in_plane + 4 * x, ahead, LS_VECTOR_SIZE);
        ls_store ((int32_t *) to + x, ls_load ((const int32_t *) from + x));
      }
}

LS_INLINE void
read_samples (LsFormat format, const uint8_t *from, ptrdiff_t ahead, int count, int32_t *samples,
              int pitch)
{
  LS_EACH_VECTOR (x, count, LS_LANES)
    {
      LsPixel pixel = load_pixels (from + x * ls_pixel_stride (format), ahead, format);

      LS_EACH_CHANNEL (c, format.channels)
        ls_store (samples + c * pitch + x, pixel.c[c]);
    }
}

LS_INLINE void
write_samples (LsFormat format, uint8_t *to, ptrdiff_t ahead, int count, const int32_t *samples,
               int pitch)
{
  LS_EACH_VECTOR (x, count, LS_LANES)
    {
      LsPixel pixel = { 0 };

      LS_EACH_CHANNEL (c, format.channels)
        pixel.c[c] = ls_load (samples + c * pitch + x);
      store_pixels (to + x * ls_pixel_stride (format), ahead, format, pixel);
    }
}

/* A change of light is a long chain of operations, so two vectors go through it side by side. The
 * second may overlap the first. */
#define EACH_PAIR(x, count)                                                                        \
  for (ptrdiff_t next = 0, x[2]; x[0] = ls_min (next, (count) -LS_LANES),                          \
                 x[1] = ls_min (next + LS_LANES, (count) -LS_LANES), next < (count);               \
       next += 2 * LS_LANES)

LS_INLINE void
read_values_as (LsFormat format, LsWorking working, const uint8_t *from, ptrdiff_t ahead, int count,
                float *values, int pitch)
{
  EACH_PAIR (x, count)
    {
      LsValues worked[2];

      LS_UNROLLED (i, 2)
        worked[i] = ls_to_working (
            load_pixels (from + x[i] * ls_pixel_stride (format), ahead, format), format, working);
      /* With a test before each colour, the compiler would work them out one after another. */
      LS_EACH_CHANNEL (c, working.gray ? 1 : format.channels)
        if (c < ls_colors (format) || c < working.channels)
          LS_UNROLLED (i, 2)
            ls_store (values + c * pitch + x[i], ls_bits (worked[i].c[c]));
    }
}

LS_INLINE void
store_values (uint8_t *to, ptrdiff_t ahead, LsFormat format, LsWorking working, LsValues values)
{
  LsInts samples[4] = { 0 };

  if (format.sample != LS_U8 || format.channels < 3)
    {
      store_pixels (to, ahead, format, ls_from_working (values, format, working));
      return;
    }

  /* Packing clips them for nothing. */
  values = ls_straighten (values, format, working);
  LS_EACH_CHANNEL (c, format.channels)
    samples[c] = ls_round (values.c[c]);
  ls_prefetch (to, ahead, LS_LANES * format.channels);
  ls_narrow (to, format.channels, ls_pack_channels (samples));
}

LS_INLINE void
write_values_as (LsFormat format, LsWorking working, uint8_t *to, ptrdiff_t ahead, int count,
                 const float *values, int pitch)
{
  EACH_PAIR (x, count)
    {
      LsValues worked[2] = { 0 };

      LS_UNROLLED (i, 2)
        LS_EACH_CHANNEL (c, format.channels)
          worked[i].c[c] = ls_load_floats (values + c * pitch + x[i]);
      LS_UNROLLED (i, 2)
        store_values (to + x[i] * ls_pixel_stride (format), ahead, format, working, worked[i]);
    }
}

/* Each change of light gets a loop with no branch in it, and so does the brightness of integers. */
#define WITH_WORKING(function, format, working, ...)                                               \
  do                                                                                               \
    {                                                                                              \
      LsFormat encoded = { (format).sample, (format).channels, 0 };                                \
      LsFormat linear = { (format).sample, (format).channels, 1 };                                 \
      int wanted = (working).channels;                                                             \
                                                                                                   \
      if ((working).gray && (working).exact)                                                       \
        function (format, (LsWorking){ (working).linear, 1, .gray = 1, .exact = 1 }, __VA_ARGS__); \
      else if ((working).gray && !(working).linear && !(format).linear)                            \
        function (encoded, (LsWorking){ 0, 1, .gray = 1 }, __VA_ARGS__);                           \
      else if ((working).gray)                                                                     \
        function (format, (LsWorking){ (working).linear, 1, 1, (working).rough }, __VA_ARGS__);    \
      else if ((working).linear == (format).linear)                                                \
        function (encoded, (LsWorking){ 0, wanted }, __VA_ARGS__);                                 \
      else if ((format).linear)                                                                    \
        function (linear, (LsWorking){ 0, wanted }, __VA_ARGS__);                                  \
      else if ((format).sample == LS_U8 && (working).rough)                                        \
        function (encoded, (LsWorking){ 1, wanted, .rough = 1 }, __VA_ARGS__);                     \
      else                                                                                         \
        function (encoded, (LsWorking){ 1, wanted }, __VA_ARGS__);                                 \
    }                                                                                              \
  while (0)

LS_INLINE void
read_values (LsFormat format, LsWorking working, const uint8_t *from, ptrdiff_t ahead, int count,
             float *values, int pitch)
{
  WITH_WORKING (read_values_as, format, working, from, ahead, count, values, pitch);
}

LS_INLINE void
write_values (LsFormat format, LsWorking working, uint8_t *to, ptrdiff_t ahead, int count,
              const float *values, int pitch)
{
  working.gray = 0;
  WITH_WORKING (write_values_as, format, working, to, ahead, count, values, pitch);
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
find_inside (Inside *inside, const LsPlane *plane, LsSpan span, size_t min_bytes)
{
  int first = ls_clamp (span.x, 0, plane->layout.width - 1);
  int last = ls_clamp (span.x + span.count - 1, 0, plane->layout.width - 1);
  size_t bytes = (size_t) (last - first + 1) * ls_pixel_stride (plane->layout.format);

  inside->offset = ls_clamp (first - span.x, 0, span.count - 1);
  inside->count = last - first + 1;
  inside->pixels = ls_pixel_at (plane, first, span.y);
  if (bytes < min_bytes)
    {
      memset (inside->short_row, 0, sizeof inside->short_row);
      inside->pixels = memcpy (inside->short_row, inside->pixels, bytes);
    }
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
               format.sample == LS_WORKING ? 0 : LS_LANES * ls_pixel_stride (format));
  LS_WITH_FORMAT (read_samples, format, inside.pixels, ls_prefetch_distance (plane),
                  ls_max (inside.count, LS_LANES), samples + inside.offset, pitch);
  for (int c = 0; c < format.channels; c++)
    {
      if (format.sample == LS_WORKING)
        copy_words (samples + c * pitch + inside.offset, inside.pixels + c * plane->layout.pitch,
                    inside.count, inside.pixels + c * plane->layout.pitch,
                    ls_prefetch_distance (plane));
      repeat_edges (samples + c * pitch, sizeof *samples, &inside, span.count);
      ls_store (samples + c * pitch + span.count, ls_ints (samples[c * pitch + span.count - 1]));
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

  find_inside (&inside, plane, span, LS_LANES * ls_pixel_stride (format));
  LS_WITH_FORMAT (read_values, format, *working, inside.pixels, ls_prefetch_distance (plane),
                  ls_max (inside.count, LS_LANES), values + inside.offset, pitch);
  for (int c = 0; c < working->channels; c++)
    repeat_edges (values + c * pitch, sizeof *values, &inside, span.count);
}

void
ls_write_samples (const LsPlane *plane, LsSpan span, const int32_t *samples, int pitch)
{
  LsFormat format = plane->layout.format;
  uint8_t *row = ls_pixel_at (plane, span.x, span.y);
  uint8_t short_row[LS_LANES * 16];

  if (format.sample == LS_WORKING)
    {
      for (int c = 0; c < format.channels; c++)
        copy_words (row + c * plane->layout.pitch, samples + c * pitch, span.count,
                    row + c * plane->layout.pitch, ls_prefetch_distance (plane));
      return;
    }

  LS_WITH_FORMAT (write_samples, format, span.count < LS_LANES ? short_row : row,
                  ls_prefetch_distance (plane), ls_max (span.count, LS_LANES), samples, pitch);
  if (span.count < LS_LANES)
    memcpy (row, short_row, (size_t) span.count * ls_pixel_stride (format));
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

  LS_WITH_FORMAT (write_values, format, *working, span.count < LS_LANES ? short_row : row,
                  ls_prefetch_distance (plane), ls_max (span.count, LS_LANES), values, pitch);
  if (span.count < LS_LANES)
    memcpy (row, short_row, (size_t) span.count * ls_pixel_stride (format));
}

bool
ls_is_opaque (const LsPlane *plane, LsRect rect, int margin)
{
  LsFormat format = plane->layout.format;
  int spacing = ls_pixel_stride (format);

  if (!ls_has_alpha (format))
    return true;

  LsInts alpha = ls_alpha_mask (format);
  LsInts opaque = format.sample == LS_FLOAT ? alpha & ls_bits (ls_floats (1)) : alpha;
  int end = ls_min (rect.y + rect.height + margin, plane->layout.height);

  for (int y = ls_max (rect.y - margin, 0); y < end; y++)
    {
      Inside inside;
      LsInts differences = { 0 };

      find_inside (&inside, plane, (LsSpan){ rect.x - margin, y, rect.width + 2 * margin }, 0);

      int bytes = inside.count * spacing;

      if (bytes < LS_VECTOR_SIZE)
        {
          ls_store (inside.short_row, opaque);
          inside.pixels = memcpy (inside.short_row, inside.pixels, bytes);
          bytes = LS_VECTOR_SIZE;
        }
      LS_EACH_VECTOR (i, bytes, LS_VECTOR_SIZE)
        {
          ls_prefetch (inside.pixels + i, ls_prefetch_distance (plane), LS_VECTOR_SIZE);
          differences |= (ls_load (inside.pixels + i) & alpha) ^ opaque;
        }
      if (ls_lane_bits (differences != 0) != 0)
        return false;
    }
  return true;
}
