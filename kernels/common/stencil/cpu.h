/* Runs a stencil's formula (window.h) a vector at a time, on copies of what a tile can reach. */
#pragma once

#include "common/cpu/rows.h"
#include "common/stencil/window.h"

#define LS_STENCIL_WIDTH 256
#define LS_STENCIL_HEIGHT 64
#define LS_STENCIL_PITCH ls_pitch (LS_STENCIL_WIDTH, 4)

/* Copies the pixels too, if the scratch has memory. */
__attribute__ ((unused)) static LsWindow
ls_open_window (const LsWork *work, int input, LsRect tile, LsScratch *scratch)
{
  const LsStencil *stencil = work->settings;
  const LsPlane *plane = &work->in[input];
  int shift = stencil->shifts[input];

  if (shift == LS_LOOKUP_TABLE)
    return (LsWindow){ plane->layout, .samples = (const int32_t *) plane->pixels };

  int across = ls_margin_across (stencil, input), down = ls_margin_down (stencil, input);
  LsRect rect = { (tile.x >> shift) - across, (tile.y >> shift) - down,
                  ((tile.x + tile.width - 1) >> shift) - (tile.x >> shift) + 1 + 2 * across,
                  ((tile.y + tile.height - 1) >> shift) - (tile.y >> shift) + 1 + 2 * down };
  int pitch = ls_pitch (rect.width, 4);
  size_t row = (size_t) plane->layout.format.channels * pitch;
  int32_t *samples = ls_scratch_take (scratch, rect.height * row, 4);

  for (int y = 0; samples != NULL && row > 0 && y < rect.height; y++)
    ls_read_samples (plane, (LsSpan){ rect.x, rect.y + y, rect.width }, samples + y * row, pitch);
  return (LsWindow){ plane->layout, rect, samples, pitch };
}

__attribute__ ((unused)) static LsTiling
ls_stencil_tiling (const LsWork *work)
{
  /* A tile that starts just before a coarse cell's end touches the most cells. */
  LsRect worst = { -1, -1, LS_STENCIL_WIDTH, LS_STENCIL_HEIGHT };
  LsScratch scratch = { 0 };

  for (int input = 0; input < LS_MAX_INPUTS; input++)
    ls_open_window (work, input, worst, &scratch);
  ls_scratch_take (&scratch, 4 * LS_STENCIL_PITCH, 4);
  return (LsTiling){ worst.width, worst.height, scratch.used };
}

#define LS_CPU_STENCIL(name, Settings)                                                             \
  static void run_##name (const LsWork *work, LsRect tile, void *memory)                           \
  {                                                                                                \
    const Settings settings = *(const Settings *) work->settings;                                  \
    LsScratch scratch = { memory };                                                                \
    const LsWindow in[] = { ls_open_window (work, 0, tile, &scratch),                              \
                            ls_open_window (work, 1, tile, &scratch),                              \
                            ls_open_window (work, 2, tile, &scratch),                              \
                            ls_open_window (work, 3, tile, &scratch) };                            \
    int32_t *row = ls_scratch_take (&scratch, 4 * LS_STENCIL_PITCH, 4);                            \
                                                                                                   \
    for (int y = tile.y; y < tile.y + tile.height; y++)                                            \
      {                                                                                            \
        for (int x = 0; x < tile.width; x += LS_LANES)                                             \
          {                                                                                        \
            LsPixel pixel = name (in, tile.x + x, y, &settings);                                   \
                                                                                                   \
            LS_UNROLLED (c, 4)                                                                     \
              ls_store (row + c * LS_STENCIL_PITCH + x, pixel.c[c]);                               \
          }                                                                                        \
        ls_write_samples (&work->out, (LsSpan){ tile.x, y, tile.width }, row, LS_STENCIL_PITCH);   \
      }                                                                                            \
  }                                                                                                \
  const LsRoutine LS_CPU (name) = { ls_stencil_tiling, run_##name };
