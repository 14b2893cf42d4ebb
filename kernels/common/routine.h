/* How the engine calls the kernels that run on the host. */
#pragma once

#include "common/plane.h"

/* A pass's planes and its kernel's settings structure. */
typedef struct
{
  LsPlane in[LS_MAX_INPUTS];
  LsPlane out;
  const void *settings;
} LsWork;

typedef struct
{
  int width, height; /* the largest tile, and the one that runs best */
  size_t scratch;    /* the bytes that it needs */
  int narrowest;     /* if not 0, tiles are halved down to this width to give all threads work */
} LsTiling;

typedef struct
{
  /* Sees the formats and settings of the work, but no pixels. */
  LsTiling (*tiling) (const LsWork *work);
  /* Writes one tile of the output. Scratch is aligned to 64 bytes and holds anything. */
  void (*run) (const LsWork *work, LsRect tile, void *scratch);
} LsRoutine;

/* Its counterpart for a GPU, in gpu/launch.h. */
typedef struct LsGpuRoutine LsGpuRoutine;

/* Hands out consecutive, aligned parts of a routine's scratch. With no memory behind it, it only
 * counts, so that one function both sizes and divides the scratch. */
typedef struct
{
  uint8_t *memory;
  size_t used;
} LsScratch;

LS_INLINE void *
ls_scratch_take (LsScratch *scratch, size_t count, size_t size)
{
  void *part = scratch->memory != NULL ? scratch->memory + scratch->used : NULL;

  scratch->used += (count * size + 63) / 64 * 64;
  return part;
}

typedef enum
{
  LS_ISA_BASELINE,
  LS_ISA_AVX2,
  LS_ISA_AVX512,
  LS_N_ISAS,
} LsIsa;

#define LS_PASTE_(a, b) a##_##b
#define LS_PASTE(a, b) LS_PASTE_ (a, b)

/* Vector sources are compiled once for each instruction set, whose name ends their symbols. */
#define LS_CPU(name) LS_PASTE (name, LS_ISA)

#define LS_DECLARE_ROUTINES(name)                                                                  \
  extern const LsGpuRoutine name##_gpu;                                                            \
  extern const LsRoutine name##_serial, name##_baseline, name##_avx2, name##_avx512

#ifdef __x86_64__
#define LS_CPU_ROUTINES(name) .cpu = { &name##_baseline, &name##_avx2, &name##_avx512 }
#define LS_CPU_ROUTINES_TO_AVX2(name) .cpu = { &name##_baseline, &name##_avx2, &name##_avx2 }
#else
#define LS_CPU_ROUTINES(name) .cpu = { &name##_baseline }
#define LS_CPU_ROUTINES_TO_AVX2 LS_CPU_ROUTINES
#endif
#define LS_ROUTINES(name) .serial = &name##_serial, .gpu = &name##_gpu, LS_CPU_ROUTINES (name)

/* For a pass so small that the serial routine serves the processor too. */
#define LS_PLAIN_ROUTINES(name)                                                                    \
  .serial = &name##_serial, .gpu = &name##_gpu,                                                    \
  .cpu = { &name##_serial, &name##_serial, &name##_serial }
