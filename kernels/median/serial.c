/* For each sample, a radix selection among the whole square: a histogram of the keys' first byte
 * gives the median's, and only the keys that have it go on to the next byte. */
#include "common/routine.h"
#include "median/formulas.h"

typedef struct
{
  uint32_t key, votes;
} Ballot;

static LsTiling
tiling (const LsWork *work)
{
  int side = 2 * ((const LsMedian *) work->settings)->radius + 1;

  return (LsTiling){ 64, side < 32 ? 32 : 2, sizeof (Ballot) * 3 * side * side };
}

/* Overwrites the ballots. */
static uint32_t
select_key (Ballot *ballots, int count, uint32_t rank, int key_size)
{
  for (int shift = 8 * (key_size - 1); shift >= 0 && count > 1; shift -= 8)
    {
      uint32_t histogram[256] = { 0 };
      uint32_t bin = 255;
      int kept = 0;

      for (int i = 0; i < count; i++)
        {
          uint32_t byte = ballots[i].key >> shift & 255;

          histogram[byte] += ballots[i].votes;
          bin = byte < bin ? byte : bin;
        }
      while (histogram[bin] < rank)
        rank -= histogram[bin++];
      for (int i = 0; i < count; i++)
        {
          ballots[kept] = ballots[i];
          kept += (ballots[i].key >> shift & 255) == bin;
        }
      count = kept;
    }
  return ballots->key;
}

static LsPixel
median_at (const LsPlane *in, int x, int y, int radius, Ballot *ballots)
{
  LsFormat format = in->layout.format;
  LsExtent across = ls_extent (x, radius, in->layout.width);
  LsExtent down = ls_extent (y, radius, in->layout.height);
  int room = (2 * radius + 1) * (2 * radius + 1), count = 0;
  uint32_t total = 0;

  for (int v = down.first; v <= down.last; v++)
    for (int u = across.first; u <= across.last; u++, count++)
      {
        LsPixel pixel = ls_load_pixel (in, u, v);
        uint32_t votes = ls_votes (pixel, format) * ls_repeats (across, u) * ls_repeats (down, v);

        LS_EACH_CHANNEL (c, ls_colors (format))
          ballots[c * room + count] = (Ballot){ ls_median_key (pixel.c[c], format), votes };
        total += votes;
      }

  LsPixel pixel = ls_load_pixel (in, x, y);

  for (int c = 0; c < ls_colors (format) && total > 0; c++)
    pixel.c[c] = ls_median_sample (
        select_key (ballots + c * room, count, ls_median_rank (total), ls_sample_size (format)),
        format);
  return pixel;
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  const LsMedian *settings = work->settings;

  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (int x = tile.x; x < tile.x + tile.width; x++)
      ls_store_pixel (&work->out, x, y, median_at (&work->in[0], x, y, settings->radius, scratch));
}

const LsRoutine ls_median_serial = { tiling, run };
