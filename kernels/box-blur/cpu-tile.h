/* A tile in any format, as rows of working values.
 *
 * A small window's rows are kept in a ring. Those of a large one are converted twice, as they enter
 * and as they leave, which costs less than fetching them from beyond the cache. */
#pragma once

#include "box-blur/cpu.h"

/* Long rows suit the memory, as long as the ring stays well within the second cache. */
#define RING_SIZE (256 << 10)
/* Vectors of windows that are added up side by side, to hide the latency of the additions. */
#define TOGETHER 8

_Static_assert(LS_MAX_DIRECT_RADIUS <= LS_MAX_RING_RADIUS, "such windows are read from the ring");

typedef struct
{
  const LsWork *work;
  LsRect rect;
  LsSpan columns;    /* those within the picture */
  int before, after; /* how many lie beyond it, on either side */
  int pitch;         /* of every array */
  int slots;         /* the ring's rows */
  float *ring;       /* each row has an array for each channel */
  float *results;    /* two rows; a row that leaves is read here, if the ring does not keep it */
  uint32_t *sums;    /* LS_WORDS arrays for each channel */
  /* For one channel at a time. Both start at the first of the columns, with room before it. */
  float *means;     /* two rows */
  uint32_t *totals; /* for each word, the sum over the means up to each column */
} Tile;

LS_INLINE int
count_slots (int radius)
{
  return radius <= LS_MAX_RING_RADIUS ? 2 * radius + 2 : 1;
}

LS_INLINE Tile
lay_out (const LsWork *work, LsRect rect, int margin, LsScratch *scratch)
{
  size_t channels = work->in[0].layout.format.channels;
  Tile tile = { work, rect,
                .pitch = ls_pitch (rect.width + 2 * margin + (TOGETHER + 1) * LS_LANES, 4),
                .slots = count_slots (margin) };

  tile.ring = ls_scratch_take (scratch, tile.slots * channels * tile.pitch, 4);
  tile.results = ls_scratch_take (scratch, 2 * channels * tile.pitch, 4);
  tile.sums = ls_scratch_take (scratch, channels * LS_WORDS * tile.pitch, 4);
  tile.means = ls_scratch_take (scratch, 2 * tile.pitch, 4);
  tile.totals = ls_scratch_take (scratch, LS_WORDS * tile.pitch, 4);
  return tile;
}

LS_INLINE LsTiling
tiles_of (const LsWork *work, int width, int height, int margin)
{
  LsScratch scratch = { 0 };

  lay_out (work, (LsRect){ .width = width }, margin, &scratch);
  return (LsTiling){ width, height, scratch.used, ls_max (512, 16 * margin) };
}

LS_INLINE Tile
start_tile (const LsWork *work, LsRect rect, int margin, void *memory)
{
  LsScratch scratch = { memory };
  Tile tile = lay_out (work, rect, margin, &scratch);

  tile.columns = ls_box_columns (&work->in[0], rect, margin);
  tile.before = tile.columns.x - (rect.x - margin);
  tile.after = rect.width + 2 * margin - tile.before - tile.columns.count;
  tile.means += ls_round_up (tile.before, LS_LANES) + LS_LANES;
  tile.totals += ls_round_up (tile.before, LS_LANES) + LS_LANES;
  /* Lanes past the end are worked on too, and stale bits there could be slow denormals. */
  memset (memory, 0, scratch.used);
  return tile;
}

LS_INLINE float *
slot_of (const Tile *tile, int y)
{
  const LsLayout *in = &tile->work->in[0].layout;

  return tile->ring
         + ls_clamp (y, 0, in->height - 1) % tile->slots * in->format.channels * tile->pitch;
}

LS_INLINE const float *
read_row (const Tile *tile, int y, float *values)
{
  ls_read_values (&tile->work->in[0], (LsSpan){ tile->columns.x, y, tile->columns.count },
                  &((const LsBox *) tile->work->settings)->working, values, tile->pitch);
  return values;
}

LS_INLINE void
write_results (const Tile *tile, int y)
{
  ls_write_values (&tile->work->out, (LsSpan){ tile->rect.x, y, tile->rect.width },
                   &((const LsBox *) tile->work->settings)->working, tile->results, tile->pitch);
}

/* Beyond the picture, the means of its edge repeat. */
LS_INLINE void
extend_means (Tile tile)
{
  float left = tile.means[0], right = tile.means[tile.columns.count - 1];

  for (int x = 0; x < tile.before; x += LS_LANES)
    ls_store (tile.means - x - LS_LANES, ls_bits (ls_floats (left)));
  for (int x = 0; x < tile.after; x += LS_LANES)
    ls_store (tile.means + tile.columns.count + x, ls_bits (ls_floats (right)));
}

LS_INLINE LsTiling
tile_blur (const LsWork *work)
{
  const LsBox *box = work->settings;
  int column_size = count_slots (box->radius) * box->working.channels * 4;
  /* A large window needs more tile than margin. */
  int width = ls_max (ls_clamp (RING_SIZE / column_size / 256 * 256, 1024, 2048),
                      ls_min (16 * box->radius, 8192));

  return tiles_of (work, width, ls_max (512, 2 * box->radius), box->radius);
}
