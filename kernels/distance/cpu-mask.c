/* The mask, a vector of words at a time. */
#include "common/cpu/rows.h"
#include "distance/formulas.h"

#define TILE_WIDTH 1024
#define PITCH ls_pitch (TILE_WIDTH, 4)

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE_WIDTH, 4, sizeof (int32_t) * 5 * PITCH };
}

LS_INLINE void
add_row (LsFormat format, int32_t *words, const int32_t *samples, int count, int bit,
         LsDistance settings)
{
  for (int x = 0; x < count; x += LS_LANES)
    {
      LsInts set =
          ls_background_bit (ls_load_samples (samples + x, PITCH, format), format, settings);

      ls_store (words + x, ls_load (words + x) | (LsInts) ((LsWords) set << bit));
    }
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  LsDistance settings = *(const LsDistance *) work->settings;
  int32_t *words = scratch, *samples = words + PITCH;

  for (int y = tile.y; y < tile.y + tile.height; y++)
    {
      int top = y * LS_WORD_ROWS;

      memset (words, 0, sizeof *words * ls_round_up (tile.width, LS_LANES));
      for (int bit = 0; bit < ls_min (LS_WORD_ROWS, settings.height - top); bit++)
        {
          ls_read_samples (&work->in[0], (LsSpan){ tile.x, top + bit, tile.width }, samples, PITCH);
          LS_WITH_FORMAT (add_row, work->in[0].layout.format, words, samples, tile.width, bit,
                          settings);
        }
      memcpy (ls_pixel_at (&work->out, tile.x, y), words, sizeof *words * tile.width);
    }
}

const LsRoutine LS_CPU (ls_distance_mask) = { tiling, run };
