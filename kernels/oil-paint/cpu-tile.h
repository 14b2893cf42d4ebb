/* What the processor keeps while it paints a tile, and how wide those numbers must be. */
#pragma once

#include "common/cpu/rows.h"
#include "common/cpu/shuffles.h"
#include "oil-paint/formulas.h"

/* The widths of a tile's numbers. */
typedef struct
{
  bool weighted;  /* else every vote counts 1, which gives the same means where alpha is full */
  bool modest;    /* floats whose two parts (ls_oil_split) can be summed in one word */
  int key_bits;   /* 16, 32 or 64 */
  int tag_bits;   /* the low bits of a key */
  int field_bits; /* colour sums are packed into 64-bit words as fields of 21, 32 or 64 bits */
  int words;
} Widths;

/* The pixels of one row, as they are added to the columns and later removed. */
typedef struct
{
  uint32_t *count_at; /* offsets into Tile.counts and Tile.sums */
  uint32_t *sum_at;
  uint32_t *weights;
  uint64_t *colors; /* [word][column] */
} Row;

typedef struct
{
  LsFormat format;
  Widths widths;
  int levels, side;
  int width, columns; /* of the tile, and with its margins */
  int pitch;

  uint8_t *counts; /* [vector of bins][column]: votes, shifted above the tag */
  uint64_t *sums;  /* [word][bin][column] */
  size_t state_size;
  uint8_t *ring; /* the window's rows and one more */
  size_t row_size;
  uint32_t *present; /* for each row of the ring, a bit for each eight bins that it has */

  int32_t *samples;  /* [channel][column] */
  LsInts *least;     /* for each pixel, the least keys so far, lane by lane */
  uint32_t *winners; /* for each pixel, the least key, and then its bin */
  uint32_t *votes;
  uint32_t *windows; /* where the pixel's window starts in the winner's sums */
  int32_t *stays;    /* whether the pixel before had the same winner */
  uint32_t *changes; /* the pixels for which it did not */
  uint64_t *totals;  /* [word][pixel]: the winner's colour sums */
} Tile;

/* A vector's worth of 64-bit words, in halves. */
typedef struct
{
  LsWords low, high;
} Halves;

LS_INLINE Halves
load_halves (const uint64_t *from)
{
  LsInts low = ls_load (from), high = ls_load (from + LS_LANES / 2);

  ls_unzip_pair (&low, &high);
  return (Halves){ (LsWords) low, (LsWords) high };
}

LS_INLINE void
store_halves (uint64_t *to, Halves halves)
{
  LsInts first = (LsInts) halves.low, second = (LsInts) halves.high;

  ls_zip_pair (&first, &second);
  ls_store (to, first);
  ls_store (to + LS_LANES / 2, second);
}

static uint64_t
count_most_votes (const LsOilPaint *settings, LsFormat format, bool weighted)
{
  uint64_t side = 2 * settings->radius + 1;

  return side * side * (!weighted ? 1 : format.sample == LS_U8 ? 255 : 65535);
}

static Widths
choose_widths (const LsOilPaint *settings, LsFormat format, bool weighted, bool modest)
{
  Widths widths = { weighted, modest, .key_bits = 16 };
  int fields = ls_colors (format) * (format.sample == LS_FLOAT && !modest ? 2 : 1);
  uint64_t full = format.sample == LS_U8 ? 255 : 65535;
  uint64_t votes = count_most_votes (settings, format, weighted);

  while (8 << widths.tag_bits < ls_round_up (settings->levels, LS_SHORT_LANES))
    widths.tag_bits++;
  if (votes << widths.tag_bits >> 16 != 0)
    {
      widths.key_bits = votes >> 24 == 0 ? 32 : 64;
      widths.tag_bits = 8;
    }

  widths.field_bits = format.sample == LS_FLOAT || votes * full >> 32 != 0 ? 64
                      : votes * full >> 21 != 0                            ? 32
                                                                           : 21;
  widths.words = (fields - 1) / (64 / widths.field_bits) + 1;
  return widths;
}

static Tile
lay_out (const LsWork *work, int width, bool weighted, bool modest, LsScratch *scratch)
{
  const LsOilPaint *settings = work->settings;
  Tile tile = {
    .format = work->out.layout.format,
    .widths = choose_widths (settings, work->out.layout.format, weighted, modest),
    .levels = settings->levels,
    .side = 2 * settings->radius + 1,
    .width = width,
    .columns = width + 2 * settings->radius,
  };
  size_t pitch = tile.pitch = ls_pitch (tile.columns, 4);
  size_t words = tile.widths.words;
  size_t key_bytes = ls_round_up (tile.levels * tile.widths.key_bits / 8, LS_VECTOR_SIZE);

  tile.counts = ls_scratch_take (scratch, pitch, key_bytes);
  tile.sums = ls_scratch_take (scratch, words * tile.levels * pitch, 8);
  tile.state_size = scratch->used;
  tile.row_size = pitch * (3 * 4 + words * 8);
  tile.ring = ls_scratch_take (scratch, tile.side + 1, tile.row_size);
  tile.present = ls_scratch_take (scratch, tile.side + 1, 4);
  tile.samples = ls_scratch_take (scratch, 4 * pitch, 4);
  tile.least = ls_scratch_take (scratch, pitch, LS_VECTOR_SIZE);
  tile.winners = ls_scratch_take (scratch, pitch, 4);
  tile.votes = ls_scratch_take (scratch, pitch, 4);
  tile.changes = ls_scratch_take (scratch, pitch, 4);
  tile.totals = ls_scratch_take (scratch, words * pitch, 8);
  tile.windows = ls_scratch_take (scratch, pitch, 4);
  tile.stays = ls_scratch_take (scratch, pitch, 4);
  return tile;
}

/* Where every vote counts 1, alpha plays no part. */
static LsFormat
voting_format (const Tile *tile)
{
  LsFormat format = tile->format;

  if (!tile->widths.weighted)
    format.channels = ls_colors (format);
  return format;
}

/* Calls function with the width of the tile's keys, known at compile time, as its last argument. */
#define WITH_KEY_BITS(function, tile, ...)                                                         \
  ((tile)->widths.key_bits == 16   ? function (tile, ##__VA_ARGS__, 16)                            \
   : (tile)->widths.key_bits == 32 ? function (tile, ##__VA_ARGS__, 32)                            \
                                   : function (tile, ##__VA_ARGS__, 64))
