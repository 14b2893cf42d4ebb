/* Neighbours often share a slot, and adding to one place again and again waits for each store. So
 * consecutive samples go to different copies of the tile's table.
 *
 * An 8-bit sample costs one increment. Wider ones get their slots, details and extremes from
 * vectors, and then cost two additions to memory. */
#include "common/cpu/rows.h"
#include "common/stats/host.h"

#define TILE_WIDTH 4096
/* Every number of channels divides it. */
#define BYTE_COPIES 12
#define COPIES 4
/* Pixels that pass through the vectors at a time. */
#define CHUNK 256
#define PITCH (CHUNK + 16)
#define COUNT_SHIFT 40

/* The padding keeps one slot's copies out of each other's way in the cache. */
typedef uint32_t ByteTable[BYTE_COPIES][LS_BINS + 16];

typedef struct
{
  uint64_t count_and_details, squares;
} Sums;

typedef struct
{
  LsWords extremes[2];
  Sums sums[LS_MAX_SLOTS][COPIES];
} Channel;

typedef struct
{
  int32_t samples[4 * PITCH], places[PITCH];
  Channel channels[4];
} Table;

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE_WIDTH, COPIES * LS_MAX_IN_PART / TILE_WIDTH,
                     work->in[0].layout.format.sample == LS_U8 ? sizeof (ByteTable)
                                                               : sizeof (Table) };
}

static void
count_bytes (const LsPlane *plane, LsSpan span, ByteTable counts)
{
  const uint8_t *at = ls_pixel_at (plane, span.x, span.y);
  int left = span.count * plane->layout.format.channels;

  for (; left >= BYTE_COPIES; left -= BYTE_COPIES, at += BYTE_COPIES)
    {
      __builtin_prefetch ((const void *) ((uintptr_t) at + 1024));
      LS_UNROLLED (i, BYTE_COPIES)
        counts[i][at[i]]++;
    }
  for (int i = 0; i < left; i++)
    counts[i][at[i]]++;
}

static void
add_byte_table (const LsWork *work, ByteTable counts)
{
  int channels = work->in[0].layout.format.channels;

  for (int c = 0; c < channels; c++)
    {
      uint32_t extremes[2] = { 0 };

      for (int copy = c + channels; copy < BYTE_COPIES; copy += channels)
        for (int slot = 0; slot < LS_BINS; slot++)
          counts[c][slot] += counts[copy][slot];
      for (uint32_t slot = 0; slot < LS_BINS; slot++)
        if (counts[c][slot] != 0)
          {
            ls_tally_add (work, c, LS_COUNT, (int) slot, counts[c][slot]);
            extremes[0] = slot;
            extremes[1] = extremes[1] != 0 ? extremes[1] : ~slot;
          }
      for (int end = 0; end < 2; end++)
        ls_tally_widen (work, c, end, extremes[end]);
    }
}

/* The copy goes by the column, so that none gets more than its share of a tile. */
LS_INLINE void
count_samples (LsFormat format, int32_t *samples, int32_t *places, LsSpan span, Channel *channel)
{
  LsInts copy = (LS_LANE_NUMBERS + span.x) & (COPIES - 1);
  LsWords extremes[2] = { channel->extremes[0], channel->extremes[1] };

  for (int x = 0; x < span.count; x += LS_LANES)
    {
      LsInts sample = ls_load (samples + x);

      ls_widen_extremes (extremes, sample, format);
      ls_store (places + x, (ls_slot (sample, format) * COPIES + copy) * (int) sizeof (Sums));
      ls_store (samples + x, ls_detail (sample, format));
    }
  LS_UNROLLED (end, 2)
    channel->extremes[end] = extremes[end];

#pragma GCC unroll 4
  for (int x = 0; x < span.count; x++)
    {
      /* Or the compiler would make the two additions one of vectors, which is slower. */
      volatile Sums *sums = (Sums *) ((uint8_t *) channel->sums + (uint32_t) places[x]);
      uint64_t detail = (uint32_t) samples[x];

      sums->count_and_details += detail + ((uint64_t) 1 << COUNT_SHIFT);
      sums->squares += detail * detail;
    }
}

static void
count_wide (const LsPlane *plane, LsSpan span, Table *table)
{
  LsFormat format = plane->layout.format;

  for (int x = 0; x < span.count; x += CHUNK)
    {
      LsSpan chunk = { span.x + x, span.y, ls_min (span.count - x, CHUNK) };

      ls_read_samples (plane, chunk, table->samples, PITCH);
      for (int c = 0; c < format.channels; c++)
        if (format.sample == LS_U16)
          count_samples ((LsFormat){ LS_U16 }, table->samples + c * PITCH, table->places, chunk,
                         &table->channels[c]);
        else
          count_samples ((LsFormat){ LS_FLOAT }, table->samples + c * PITCH, table->places, chunk,
                         &table->channels[c]);
    }
}

static void
add_slot (const LsWork *work, int channel, int slot, const Sums *copies)
{
  LsFormat format = work->in[0].layout.format;
  /* The sums of 16-bit samples have no upper parts. */
  int split = format.sample == LS_FLOAT;
  uint64_t parts[LS_MAX_PARTS] = { 0 };

  for (const Sums *sums = copies; sums < copies + COPIES; sums++)
    {
      uint64_t details = sums->count_and_details % ((uint64_t) 1 << COUNT_SHIFT);

      parts[LS_COUNT] += sums->count_and_details >> COUNT_SHIFT;
      parts[LS_DETAILS] += split ? details & 65535 : details;
      parts[LS_DETAILS_16] += details >> 16;
      parts[LS_SQUARES] += split ? sums->squares & 65535 : sums->squares;
      parts[LS_SQUARES_16] += sums->squares >> 16 & 65535;
      parts[LS_SQUARES_32] += sums->squares >> 32;
    }
  for (int part = 0; part < ls_parts (format) && parts[LS_COUNT] != 0; part++)
    ls_tally_add (work, channel, part, slot, parts[part]);
}

static void
add_table (const LsWork *work, const Table *table)
{
  LsFormat format = work->in[0].layout.format;

  for (int c = 0; c < format.channels; c++)
    {
      for (int slot = 0; slot < ls_slots (format); slot++)
        add_slot (work, c, slot, table->channels[c].sums[slot]);
      for (int end = 0; end < 2; end++)
        for (int lane = 0; lane < LS_LANES; lane++)
          ls_tally_widen (work, c, end, table->channels[c].extremes[end][lane]);
    }
}

/* How many of the mask's pixels in a row are selected, or are not. */
static int
count_alike (const uint8_t *mask, int most, int selected)
{
  const int top_bits = (int) 0x80808080;
  int count = 0;

  while (count + LS_VECTOR_SIZE <= most
         && ls_lane_bits ((ls_load (mask + count) & top_bits) != (selected ? top_bits : 0)) == 0)
    count += LS_VECTOR_SIZE;
  while (count < most && ls_is_selected (mask[count]) == selected)
    count++;
  return count;
}

/* Moves on to the next run of selected pixels before the column end, if there is one. */
static bool
next_span (const LsWork *work, LsSpan *span, int end)
{
  span->x += span->count;
  span->count = end - span->x;
  if (((const LsStats *) work->settings)->masked && span->count > 0)
    {
      const uint8_t *mask = ls_pixel_at (&work->in[1], span->x, span->y);
      int gap = count_alike (mask, span->count, 0);

      span->x += gap;
      span->count = count_alike (mask + gap, span->count - gap, 1);
    }
  return span->count > 0;
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  LsFormat format = work->in[0].layout.format;
  Table *table = scratch;

  if (format.sample == LS_U8)
    memset (scratch, 0, sizeof (ByteTable));
  else
    for (int c = 0; c < format.channels; c++)
      memset (&table->channels[c], 0,
              offsetof (Channel, sums) + ls_slots (format) * sizeof table->channels->sums[0]);

  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (LsSpan span = { tile.x, y }; next_span (work, &span, tile.x + tile.width);)
      if (format.sample == LS_U8)
        count_bytes (&work->in[0], span, scratch);
      else
        count_wide (&work->in[0], span, table);

  if (format.sample == LS_U8)
    add_byte_table (work, scratch);
  else
    add_table (work, table);
}

const LsRoutine LS_CPU (ls_stats) = { tiling, run };
