/* A vector's worth of neighbouring columns slide their histograms down the tile together, so that
 * no update waits for the one before. Each step adds the disc's lower arc and drops its upper one,
 * and blends only the bins that the square around the discs has.
 * Cost for a pixel: 4 radius + 2 updates of 16 bytes, and about a cycle for each such bin. */
#include "common/cpu/rows.h"
#include "common/cpu/shuffles.h"
#include "oilify/formulas.h"

#include <stdlib.h>

#define TILE_WIDTH 128

typedef int32_t Entry __attribute__ ((vector_size (16)));

/* A bin of all the columns is four vectors. Columns are placed in them so that turning entries into
 * channels never crosses a vector's 16-byte parts. */
#define BIN_SIZE (4 * LS_VECTOR_SIZE)
#define PLACE(column) ((column) % 4 * LS_VECTOR_SIZE + (column) / 4 * 16)
#define PAIR_WORDS(i, half) ((i) / 4 * 4 + (half) *2 + (i) % 4 / 2 + (i) % 2 * LS_LANES)
#define PAIR_LONGS(i, half) ((i) / 4 * 4 + (half) *2 + (i) % 2 + (i) % 4 / 2 * LS_LANES)

typedef struct
{
  int radius;
  int pitch, rows;      /* of the tile with its margins */
  Entry *ballots;       /* [row][pitch] */
  uint16_t *bin_starts; /* [row][pitch], in bytes */
  uint8_t **bins;       /* the same as addresses, which saves each update an addition */
  int32_t *samples;     /* [channel][pitch] */
  uint8_t *histogram;
  uint16_t *lowest, *highest; /* of each row's bin_starts, for the columns in hand */
  LsValues *blends;           /* [row of the tile][vector] */
  /* For floats. These hold only if a ballot has an excess. */
  bool has_excess;
  float *excesses;        /* [row][3][pitch], weighed */
  bool *rows_with_excess; /* for the columns in hand */
  LsValues *excess_blends;
  int arcs[2 * LS_OILIFY_MAX_RADIUS + 1];
} Tile;

static Tile
lay_out (const LsWork *work, int height, LsScratch *scratch)
{
  const LsOilify *settings = work->settings;
  Tile tile = { settings->radius, ls_pitch (TILE_WIDTH + 2 * settings->radius, 4),
                height + 2 * settings->radius };

  tile.ballots = ls_scratch_take (scratch, (size_t) tile.rows * tile.pitch, sizeof (Entry));
  tile.bin_starts = ls_scratch_take (scratch, (size_t) tile.rows * tile.pitch, 2);
  tile.bins = ls_scratch_take (scratch, (size_t) tile.rows * tile.pitch, sizeof *tile.bins);
  tile.samples = ls_scratch_take (scratch, 4 * tile.pitch, 4);
  tile.histogram = ls_scratch_take (scratch, settings->levels, BIN_SIZE);
  tile.lowest = ls_scratch_take (scratch, tile.rows, 2);
  tile.highest = ls_scratch_take (scratch, tile.rows, 2);
  tile.blends = ls_scratch_take (scratch, height * (TILE_WIDTH / LS_LANES), sizeof (LsValues));
  if (work->out.layout.format.sample == LS_FLOAT)
    {
      tile.excesses = ls_scratch_take (scratch, (size_t) tile.rows * 3 * tile.pitch, 4);
      tile.rows_with_excess = ls_scratch_take (scratch, tile.rows, sizeof (bool));
      tile.excess_blends =
          ls_scratch_take (scratch, height * (TILE_WIDTH / LS_LANES), sizeof (LsValues));
    }
  return tile;
}

static LsTiling
tiling (const LsWork *work)
{
  LsScratch scratch = { 0 };

  lay_out (work, 128, &scratch);
  return (LsTiling){ TILE_WIDTH, 128, scratch.used };
}

/* Returns whether any has an excess. */
static bool
read_ballots (const Tile *tile, const LsPlane *plane, LsRect rect)
{
  int columns = ls_round_up (rect.width, LS_LANES) + 2 * tile->radius;
  LsInts signs = { 0 };

  /* More than a vector past the last column is read, and must name a bin that exists. */
  memset (tile->samples, 0, 4 * tile->pitch * sizeof *tile->samples);
  for (int y = 0; y < tile->rows; y++)
    {
      LsSpan span = { rect.x - tile->radius, rect.y - tile->radius + y,
                      rect.width + 2 * tile->radius };

      ls_read_samples (plane, span, tile->samples, tile->pitch);
      for (int x = 0; x < columns; x += LS_LANES)
        {
          LsInts channels[4];

          LS_UNROLLED (c, 4)
            channels[c] = ls_load (tile->samples + c * tile->pitch + x);
          ls_narrow ((uint8_t *) (tile->bin_starts + y * tile->pitch + x), 2,
                     (channels[3] & 255) * BIN_SIZE);
          signs |= channels[3];
          channels[3] = ls_oilify_votes (channels[3]);
          ls_zip (channels, 4);
          LS_UNROLLED (i, 4)
            ls_store (tile->ballots + y * tile->pitch + x + i * (LS_LANES / 4), channels[i]);
        }

      const uint16_t *starts = tile->bin_starts + y * tile->pitch;
      uint8_t **restrict bins = tile->bins + y * tile->pitch;
      uint8_t *histogram = tile->histogram;

      for (int x = 0; x < columns; x++)
        bins[x] = histogram + starts[x];
    }
  return ls_lane_bits (signs < 0) != 0;
}

static void
read_excesses (const Tile *tile, const LsPlane *image, LsRect rect, float unit)
{
  LsFormat format = image->layout.format;
  int columns = rect.width + 2 * tile->radius;

  memset (tile->excesses, 0, (size_t) tile->rows * 3 * tile->pitch * sizeof *tile->excesses);
  for (int y = 0; y < tile->rows; y++)
    {
      ls_read_samples (image, (LsSpan){ rect.x - tile->radius, rect.y - tile->radius + y, columns },
                       tile->samples, tile->pitch);
      for (int x = 0; x < columns; x += LS_LANES)
        {
          LsInts votes = ls_bits (ls_gather ((const float *) (tile->ballots + y * tile->pitch + x),
                                             4 * LS_LANE_NUMBERS + 3));

          for (int c = 0; c < ls_colors (format); c++)
            ls_store (tile->excesses + (3 * y + c) * tile->pitch + x,
                      ls_bits (ls_oilify_weigh_excess (
                          ls_load (tile->samples + c * tile->pitch + x), votes, format, unit)));
        }
    }
}

/* at is the first column's ballot. Four addresses are read before any entry is written: a processor
 * that does not guess past stores would otherwise wait for each in turn. */
LS_INLINE void
count (const Tile *tile, ptrdiff_t at, bool adding)
{
  const Entry *ballots = tile->ballots + at;

  LS_UNROLLED (group, LS_LANES / 4)
    {
      uint8_t *bins[4];

      LS_UNROLLED (i, 4)
        bins[i] = tile->bins[at + 4 * group + i];
      LS_UNROLLED (i, 4)
        {
          int column = 4 * group + i;
          Entry *entry = (Entry *) (bins[i] + PLACE (column));

          *entry = adding ? *entry + ballots[column] : *entry - ballots[column];
        }
    }
}

LS_INLINE LsPixel
load_bin (const uint8_t *bin)
{
  const LsInts *v = (const LsInts *) bin;
  LsInts low[2] = { LS_SHUFFLE (v[0], v[1], PAIR_WORDS, 0),
                    LS_SHUFFLE (v[2], v[3], PAIR_WORDS, 0) };
  LsInts high[2] = { LS_SHUFFLE (v[0], v[1], PAIR_WORDS, 1),
                     LS_SHUFFLE (v[2], v[3], PAIR_WORDS, 1) };

  return (LsPixel){
    { LS_SHUFFLE (low[0], low[1], PAIR_LONGS, 0), LS_SHUFFLE (low[0], low[1], PAIR_LONGS, 1),
      LS_SHUFFLE (high[0], high[1], PAIR_LONGS, 0), LS_SHUFFLE (high[0], high[1], PAIR_LONGS, 1) }
  };
}

LS_INLINE LsValues
blend_bins (const uint8_t *first, const uint8_t *last, int exponent, float min_share)
{
  LsValues blend = { 0 };
  LsInts votes[256];
  LsInts most_votes = { 0 };
  uint8_t chosen[257];
  size_t bins = (last - first) / BIN_SIZE + 1, count = 0;

#pragma GCC unroll 2
  for (size_t i = 0; i < bins; i++)
    {
      votes[i] = load_bin (first + i * BIN_SIZE).c[3];
      most_votes = ls_select_ints (votes[i] > most_votes, votes[i], most_votes);
    }

  LsFloats scale = ls_oilify_scale (most_votes);

  /* A little under the formula's own limit, which has the last word. */
  LsInts too_few = ls_truncate (ls_to_floats (most_votes) * (min_share * 0.999f)) - 1;

#pragma GCC unroll 4
  for (size_t i = 0; i < bins; i++)
    {
      chosen[count] = i;
      count += ls_lane_bits (votes[i] > too_few) != 0;
    }
  for (size_t i = 0; i < count; i++)
    ls_oilify_blend (&blend, load_bin (first + chosen[i] * BIN_SIZE), scale, exponent, min_share);
  return blend;
}

static void
mark_rows_with_excess (const Tile *tile, int x)
{
  for (int y = 0; y < tile->rows; y++)
    {
      LsInts any = { 0 };

      for (int c = 0; c < 3; c++)
        LS_EACH_VECTOR (dx, LS_LANES + 2 * tile->radius, LS_LANES)
          any |= ls_load (tile->excesses + (3 * y + c) * tile->pitch + x + dx);
      tile->rows_with_excess[y] = ls_lane_bits (any != 0) != 0;
    }
}

/* ls_oilify_blend_excess() for the columns in hand, whose bins start from low to high. */
LS_NOINLINE LsValues
blend_excess (const Tile *tile, int x, int y, int low, int high, const LsOilify *settings)
{
  int side = 2 * tile->radius + 1;
  LsValues blend = { 0 };
  LsFloats weights[256];
  LsInts most_votes = { 0 };

  if (memchr (tile->rows_with_excess + y, true, side) == NULL)
    return blend;
  for (int start = low; start <= high; start += BIN_SIZE)
    most_votes = ls_max_ints (most_votes, load_bin (tile->histogram + start).c[3]);
  for (int start = low; start <= high; start += BIN_SIZE)
    weights[start / BIN_SIZE] =
        ls_oilify_weight (load_bin (tile->histogram + start).c[3], ls_oilify_scale (most_votes),
                          settings->exponent, settings->min_share);

  for (int v = y; v < y + side; v++)
    {
      int arc = tile->arcs[v - y];
      LsValues row = { 0 };

      for (int u = x + tile->radius - arc; tile->rows_with_excess[v] && u <= x + tile->radius + arc;
           u++)
        {
          LsInts starts = ls_widen ((const uint8_t *) (tile->bin_starts + v * tile->pitch + u), 2);
          LsFloats weight = ls_gather ((const float *) weights, (starts >> 4) + LS_LANE_NUMBERS);

          LS_UNROLLED (c, 3)
            row.c[c] += weight * ls_load_floats (tile->excesses + (3 * v + c) * tile->pitch + u);
        }
      LS_UNROLLED (c, 3)
        blend.c[c] += row.c[c];
    }
  return blend;
}

LS_INLINE void
find_range (const uint16_t *lows, const uint16_t *highs, int count, uint16_t *low, uint16_t *high)
{
  uint16_t least = UINT16_MAX, most = 0;

  for (int i = 0; i < count; i++)
    {
      least = lows[i] < least ? lows[i] : least;
      most = highs[i] > most ? highs[i] : most;
    }
  *low = least;
  *high = most;
}

static void
slide_down (const Tile *shared, int x, const LsOilify *settings)
{
  const Tile tile = *shared;
  int radius = tile.radius;
  int side = 2 * radius + 1;

  for (int y = 0; y < tile.rows; y++)
    {
      const uint16_t *row = tile.bin_starts + y * tile.pitch + x;

      find_range (row, row, LS_LANES + 2 * radius, &tile.lowest[y], &tile.highest[y]);
    }

  if (tile.has_excess)
    mark_rows_with_excess (shared, x);
  memset (tile.histogram, 0, (size_t) settings->levels * BIN_SIZE);
  for (int dx = 0; dx < side; dx++)
    for (int y = radius - tile.arcs[dx]; y <= radius + tile.arcs[dx]; y++)
      count (&tile, y * tile.pitch + x + dx, true);

  for (int y = 0; y < tile.rows - 2 * radius; y++)
    {
      ptrdiff_t centre = (y + radius) * tile.pitch + x;
      uint16_t low, high;

      for (int dx = 0; dx < side && y > 0; dx++)
        {
          count (&tile, centre - (tile.arcs[dx] + 1) * tile.pitch + dx, false);
          count (&tile, centre + tile.arcs[dx] * tile.pitch + dx, true);
        }

      find_range (tile.lowest + y, tile.highest + y, side, &low, &high);

      const uint8_t *first = tile.histogram + low;
      const uint8_t *last = tile.histogram + high;

      tile.blends[(y * TILE_WIDTH + x) / LS_LANES] =
          settings->exponent == 8
              ? blend_bins (first, last, 8, settings->min_share)
              : blend_bins (first, last, settings->exponent, settings->min_share);
      if (tile.has_excess)
        tile.excess_blends[(y * TILE_WIDTH + x) / LS_LANES] =
            blend_excess (shared, x, y, low, high, settings);
    }
}

LS_INLINE void
finish_row (const Tile *tile, int y, int width, LsFormat format, float unit)
{
  const LsValues *blends = tile->blends + y * (TILE_WIDTH / LS_LANES);
  int32_t *samples = tile->samples;
  int pitch = tile->pitch;

  for (int x = 0; x < width; x += LS_LANES)
    {
      LsValues excess = { 0 };
      LsPixel pixel;

      LS_UNROLLED (c, 4)
        pixel.c[c] = ls_load (samples + c * pitch + x);
      if (format.sample == LS_FLOAT && tile->has_excess)
        excess = tile->excess_blends[(y * TILE_WIDTH + x) / LS_LANES];
      pixel = ls_oilify_finish (*blends++, excess, pixel, format, unit);
      LS_UNROLLED (c, 3)
        ls_store (samples + c * pitch + x, pixel.c[c]);
    }
}

static void
run (const LsWork *work, LsRect rect, void *memory)
{
  const LsOilify *settings = work->settings;
  LsFormat format = work->out.layout.format;
  Tile tile = lay_out (work, rect.height, &(LsScratch){ memory });
  bool plain = format.sample == LS_U8 && format.channels == 3 && !format.linear;

  for (int dx = 0; dx <= 2 * tile.radius; dx++)
    tile.arcs[dx] = settings->arcs[abs (dx - tile.radius)];
  tile.has_excess = read_ballots (&tile, &work->in[0], rect);
  if (tile.has_excess)
    read_excesses (&tile, &work->in[1], rect, settings->unit);
  for (int x = 0; x < rect.width; x += LS_LANES)
    slide_down (&tile, x, settings);

  for (int y = 0; y < rect.height; y++)
    {
      LsSpan span = { rect.x, rect.y + y, rect.width };

      if (plain)
        finish_row (&tile, y, rect.width, (LsFormat){ LS_U8, 3, 0 }, settings->unit);
      else
        {
          ls_read_samples (&work->in[1], span, tile.samples, tile.pitch);
          finish_row (&tile, y, rect.width, format, settings->unit);
        }
      ls_write_samples (&work->out, span, tile.samples, tile.pitch);
    }
}

const LsRoutine LS_CPU (ls_oilify) = { tiling, run };
