/* A row's random words are made first, several vectors abreast to hide the multiplies' latency.
 * Then each colour is shaped and added in short loops, of which the processor overlaps more turns
 * than it would of one long one. */
#include "common/cpu/rows.h"
#include "noise/formulas.h"

#define TILE_WIDTH 512
#define ABREAST 3
#define PITCH ls_pitch (TILE_WIDTH + ABREAST * LS_LANES, 4)

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE_WIDTH, 64, sizeof (int32_t) * 8 * PITCH };
}

#define LOW_HALVES(i, unused) ((i) % 2 * (LS_LANES - 1) + (i))

/* Makes an array of first words and one of second words, from an even x on. */
static void
draw_words (LsSpan span, uint32_t seed, int32_t *words)
{
  for (int x = 0; x < span.count; x += ABREAST * LS_LANES)
    {
      LsPhilox states[ABREAST];

      LS_UNROLLED (i, ABREAST)
        states[i] = (LsPhilox){ {
            (LsLongs) ((LS_LANE_NUMBERS + (span.x + x + i * LS_LANES)) >> 1),
            [2] = (LsLongs) ls_ints (span.y),
        } };
      LS_UNROLLED (round, LS_PHILOX_ROUNDS)
        LS_UNROLLED (i, ABREAST)
          states[i] = ls_philox_round (states[i], seed, 0, round);
      LS_UNROLLED (i, ABREAST)
        LS_UNROLLED (k, 2)
          ls_store (
              words + k * PITCH + x + i * LS_LANES,
              LS_SHUFFLE ((LsInts) states[i].w[k], (LsInts) states[i].w[k + 2], LOW_HALVES, 0));
    }
}

/* The array after z is used too. */
LS_INLINE void
shape_grain (int color, const int32_t *words, ptrdiff_t count, int distribution, float *z)
{
  float *rarities = z + PITCH;

  for (ptrdiff_t x = 0; x < count; x += LS_LANES)
    ls_store (z + x, ls_bits (ls_noise_uniform ((LsWords) ls_load (words + x),
                                                (LsWords) ls_load (words + PITCH + x), color)));
  if (distribution == LS_NOISE_UNIFORM)
    return;
  for (ptrdiff_t x = 0; x < count; x += LS_LANES)
    ls_store (rarities + x, ls_bits (ls_noise_rarity (ls_load_floats (z + x))));
  for (ptrdiff_t x = 0; x < count; x += LS_LANES)
    ls_store (z + x,
              ls_bits (ls_noise_normal (ls_load_floats (z + x), ls_load_floats (rarities + x))));
}

LS_INLINE void
add_grain_as (LsFormat format, const float *z, float amount, ptrdiff_t count, int32_t *samples)
{
  for (ptrdiff_t x = 0; x < count; x += LS_LANES)
    {
      LsFloats value = ls_noise_add (ls_load (samples + x), ls_load_floats (z + x), format, amount);

      ls_store (samples + x, format.linear ? ls_bits (value) : ls_encoded_sample (value, format));
    }
  for (ptrdiff_t x = 0; x < count && format.linear; x += LS_LANES)
    ls_store (samples + x, ls_encoded_sample (ls_from_bits (ls_load (samples + x)), format));
}

static void
add_grain (LsFormat format, const float *z, float amount, int count, int32_t *samples)
{
  LS_UNROLLED (kind, 2 * LS_WORKING)
    if (format.sample == kind / 2 && format.linear == kind % 2)
      add_grain_as ((LsFormat){ kind / 2, 1, kind % 2 }, z, amount, count, samples);
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  LsNoise noise = *(const LsNoise *) work->settings;
  LsFormat format = work->out.layout.format;
  /* Lanes past the end are worked on too, and stale bits there could be slow denormals. */
  int32_t *samples = memset (scratch, 0, tiling (work).scratch), *words = samples + 4 * PITCH;
  float *grain = (float *) words + 2 * PITCH;
  int odd = tile.x % 2;

  for (LsSpan span = { tile.x, tile.y, tile.width }; span.y < tile.y + tile.height; span.y++)
    {
      ls_read_samples (&work->in[0], span, samples, PITCH);
      draw_words ((LsSpan){ span.x - odd, span.y, span.count + odd }, noise.seed, words);
      LS_EACH_CHANNEL (c, ls_colors (format))
        {
          if (c == 0 || !noise.gray)
            shape_grain (c, words + odd, span.count, noise.distribution, grain);
          add_grain (format, grain, noise.amount, span.count, samples + c * PITCH);
        }
      ls_write_samples (&work->out, span, samples, PITCH);
    }
}

const LsRoutine LS_CPU (ls_noise) = { tiling, run };
