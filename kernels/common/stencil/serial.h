/* Runs a stencil's formula (window.h) one pixel at a time. */
#pragma once

#include "common/routine.h"
#include "common/stencil/window.h"

__attribute__ ((unused)) static LsTiling
ls_stencil_tiling (const LsWork *work)
{
  return (LsTiling){ 64, 64, 0 };
}

#define LS_SERIAL_STENCIL(name)                                                                    \
  static void run_##name (const LsWork *work, LsRect tile, void *scratch)                          \
  {                                                                                                \
    for (int y = tile.y; y < tile.y + tile.height; y++)                                            \
      for (int x = tile.x; x < tile.x + tile.width; x++)                                           \
        ls_store_pixel (&work->out, x, y, name (work->in, x, y, work->settings));                  \
  }                                                                                                \
  const LsRoutine name##_serial = { ls_stencil_tiling, run_##name };
