/* Goes through a tile line by line, and reads and moves a line's pixels. Columns are first copied
 * into rows, a strip at a time, so that the sorts see only rows. */
#pragma once

#include "common/cpu/rows.h"
#include "pixel-sort/formulas.h"

/* Pixels whose samples are unpacked at once. */
#define CHUNK 256
#define MAX_LINES 32
/* Fewer columns make a strip where they are so long that it would outgrow this. */
#define STRIP_SIZE (1 << 20)

/* One line of a tile, as a row. */
typedef struct
{
  LsPixelSort settings;
  LsSortWindow window;
  const LsPlane *in, *out;
  LsSpan source, target; /* from the left, whichever way the sort goes */
  int32_t *samples;
} Line;

typedef void LineFunc (const Line *line, void *data);

typedef struct
{
  int lines, length; /* of the largest tile */
  int32_t *samples;
  LsPlane strips[2]; /* columns as rows, before and after */
} Lines;

/* For tiles of at most this length. */
LS_INLINE Lines
take_lines (LsScratch *scratch, const LsWork *work, int length)
{
  const LsPixelSort *settings = work->settings;
  const LsLayout *out = &work->out.layout;
  int widest = ls_min (length + 2 * settings->rounds, ls_line_length (work));
  int stride = ls_pitch (widest * ls_pixel_stride (out->format), 1);
  Lines lines = { ls_clamp (STRIP_SIZE / stride, 1, MAX_LINES), length,
                  ls_scratch_take (scratch, 4 * ls_pitch (CHUNK, 4), sizeof (int32_t)) };

  for (int i = 0; i < 2 && settings->down; i++)
    lines.strips[i] = (LsPlane){ ls_scratch_take (scratch, lines.lines, stride),
                                 { out->format, out->height, out->width, .rows = lines.lines,
                                   .stride = stride } };
  return lines;
}

/* Calls function with its first argument, a pixel's size, known at compile time. */
#define SIZE_CASE(function, size, ...)                                                             \
  case size:                                                                                       \
    function (size, __VA_ARGS__);                                                                  \
    break;
#define WITH_SIZE(function, format, ...)                                                           \
  switch (ls_pixel_stride (format))                                                                \
    {                                                                                              \
      SIZE_CASE (function, 1, __VA_ARGS__)                                                         \
      SIZE_CASE (function, 2, __VA_ARGS__)                                                         \
      SIZE_CASE (function, 3, __VA_ARGS__)                                                         \
      SIZE_CASE (function, 4, __VA_ARGS__)                                                         \
      SIZE_CASE (function, 6, __VA_ARGS__)                                                         \
      SIZE_CASE (function, 8, __VA_ARGS__)                                                         \
      SIZE_CASE (function, 12, __VA_ARGS__)                                                        \
      SIZE_CASE (function, 16, __VA_ARGS__)                                                        \
    }

/* Copies the rectangle of the picture into the strip's rows, or back. */
LS_INLINE void
turn_pixels (int size, const LsPlane *picture, const LsPlane *strip, LsRect rect, bool back)
{
  ptrdiff_t stride = strip->layout.stride;
  uint8_t *column = ls_pixel_at (strip, rect.y, rect.x);

  for (int y = rect.y; y < rect.y + rect.height; y++, column += size)
    {
      uint8_t *row = ls_pixel_at (picture, rect.x, y);

      for (int at = 0; at < rect.width * size + LS_LINE - 1; at += LS_LINE)
        ls_prefetch (row + at, 3 * ls_prefetch_distance (picture), LS_LINE);
      for (int x = 0; x < rect.width; x++)
        memcpy (back ? row + x * size : column + x * stride,
                back ? column + x * stride : row + x * size, size);
    }
}

LS_INLINE void
move_pixels (int size, uint8_t *to, const uint8_t *from, const int32_t *order, int count, int way,
             int last)
{
  ptrdiff_t spacing = way * size;
  int i = 0;

  /* One move takes three samples and a fourth, where there is a pixel beyond them on both sides. */
  for (; size % 3 == 0 && way > 0 && i < count - 1; i++)
    if (order[i] < last)
      memcpy (to + (ptrdiff_t) i * size, from + (ptrdiff_t) order[i] * size, size / 3 * 4);
    else
      memcpy (to + (ptrdiff_t) i * size, from + (ptrdiff_t) order[i] * size, size);
  for (; i < count; i++)
    memcpy (to + i * spacing, from + order[i] * spacing, size);
}

/* order has, for each position from the window's start, the index of the key that ends there. */
LS_INLINE void
move_line (const Line *line, const int32_t *order)
{
  LsSpan from = line->source, to = line->target;
  int back = line->settings.reverse;

  WITH_SIZE (move_pixels, line->in->layout.format,
             ls_pixel_at (line->out, to.x + back * (to.count - 1), to.y),
             ls_pixel_at (line->in, from.x + back * (from.count - 1), from.y), order, to.count,
             back ? -1 : 1, from.count - 1);
}

/* Between the order of memory and that of the sort. */
LS_INLINE void
mirror (const Line *line, int32_t *items, int count)
{
  for (int first = 0, last = count - 1; line->settings.reverse && first < last; first++, last--)
    {
      int32_t item = items[first];

      items[first] = items[last];
      items[last] = item;
    }
}

/* Meanwhile it fetches the memory that as many sorted pixels will go to. */
LS_INLINE void
make_keys (LsFormat format, const int32_t *samples, int count, int32_t *keys, const uint8_t *target)
{
  for (int x = 0; x < count; x += LS_LANES)
    {
      ls_prefetch (target, x * ls_pixel_stride (format), LS_LANES * ls_pixel_stride (format));
      ls_store (keys + x,
                ls_sort_key (ls_load_samples (samples + x, ls_pitch (CHUNK, 4), format), format));
    }
}

/* From the window's first position on. Keys have room for a vector past their end. */
LS_INLINE void
read_keys (const Line *line, int32_t *keys)
{
  LsSpan span = line->source;

  for (int done = 0; done < span.count; done += CHUNK)
    {
      int count = ls_min (CHUNK, span.count - done);

      ls_read_samples (line->in, (LsSpan){ span.x + done, span.y, count }, line->samples,
                       ls_pitch (CHUNK, 4));
      LS_WITH_FORMAT (
          make_keys, line->in->layout.format, line->samples, count, keys + done,
          ls_pixel_at (line->out, line->target.x + ls_min (done, line->target.count - 1), span.y));
    }
  mirror (line, keys, span.count);
}

LS_INLINE void
sort_lines (const LsWork *work, LsRect tile, Lines *lines, LineFunc *sort_line, void *data)
{
  LsPixelSort settings = *(const LsPixelSort *) work->settings;
  LsSortWindow window = ls_sort_window (tile, &work->out.layout, settings);
  LsFormat format = work->out.layout.format;
  const LsPlane *in = settings.down ? &lines->strips[0] : &work->in[0];
  const LsPlane *out = settings.down ? &lines->strips[1] : &work->out;
  LsSpan span = { settings.reverse ? window.length - window.end : window.from, window.first_line,
                  window.end - window.from };
  Line line = {
    settings,      window, in,
    out,           span,   { settings.down ? tile.y : tile.x, window.first_line, window.count },
    lines->samples
  };

  if (settings.down)
    {
      lines->strips[0].layout.left = span.x;
      lines->strips[1].layout.left = tile.y;
      lines->strips[0].layout.top = lines->strips[1].layout.top = tile.x;
      WITH_SIZE (turn_pixels, format, &work->in[0], in,
                 (LsRect){ tile.x, span.x, tile.width, span.count }, false);
    }
  for (int i = 0; i < window.lines; i++, line.source.y++, line.target.y++)
    sort_line (&line, data);
  if (settings.down)
    WITH_SIZE (turn_pixels, format, &work->out, out, tile, true);
}
