/* Turns a formula (window.h) into a kernel for every device. A folder's stencils.c has a line
 *
 *   LS_STENCIL ("folder", formula, Settings, cost)
 *
 * for each, where cost is roughly a pixel's instructions. The build compiles that file as plain C,
 * for each instruction set, and for the GPU. To write one device's routine by hand, name the other
 * two of LS_SERIAL_STENCIL, LS_CPU_STENCIL and LS_GPU_STENCIL instead. */
#pragma once

#include "common/dialect.h"

#if defined(LS_GPU)
#include "common/stencil/gpu.h"
#define LS_SERIAL_STENCIL(name)
#define LS_CPU_STENCIL(name, Settings)
#elif defined(LS_ISA)
#include "common/stencil/cpu.h"
#define LS_SERIAL_STENCIL(name)
#define LS_GPU_STENCIL(folder, name, Settings, cost)
#else
#include "common/stencil/gpu.h"
#include "common/stencil/serial.h"
#define LS_CPU_STENCIL(name, Settings)
#endif

#define LS_STENCIL(folder, name, Settings, cost)                                                   \
  LS_SERIAL_STENCIL (name)                                                                         \
  LS_CPU_STENCIL (name, Settings) LS_GPU_STENCIL (folder, name, Settings, cost)
