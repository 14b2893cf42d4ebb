/* The tally, one sample at a time. */
#include "common/stats/host.h"

#define TILE_WIDTH 512

typedef struct
{
  uint32_t extremes[2];
  uint32_t parts[LS_MAX_SLOTS][LS_MAX_PARTS];
} Channel;

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE_WIDTH, LS_MAX_IN_PART / TILE_WIDTH, 4 * sizeof (Channel) };
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  const LsStats *settings = work->settings;
  LsFormat format = work->in[0].layout.format;
  Channel *channels = memset (scratch, 0, format.channels * sizeof *channels);

  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (int x = tile.x; x < tile.x + tile.width; x++)
      {
        if (settings->masked && !ls_is_selected (*ls_pixel_at (&work->in[1], x, y)))
          continue;

        LsPixel pixel = ls_load_pixel (&work->in[0], x, y);

        for (int c = 0; c < format.channels; c++)
          {
            ls_count_detail (channels[c].parts[ls_slot (pixel.c[c], format)],
                             ls_detail (pixel.c[c], format));
            ls_widen_extremes (channels[c].extremes, pixel.c[c], format);
          }
      }

  for (int c = 0; c < format.channels; c++)
    {
      for (int part = 0; part < ls_parts (format); part++)
        for (int slot = 0; slot < ls_slots (format); slot++)
          ls_tally_add (work, c, part, slot, channels[c].parts[slot][part]);
      for (int end = 0; end < 2; end++)
        ls_tally_widen (work, c, end, channels[c].extremes[end]);
    }
}

const LsRoutine ls_stats_serial = { tiling, run };
