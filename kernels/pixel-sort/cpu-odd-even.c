/* Odd-even transposition in vectors. Each lane takes a stretch of the window, so that neighbours
 * lie in neighbouring vectors and a swap is one minimum and one maximum. A sweep through the
 * vectors carries eight rounds in registers, each a place behind the one before.
 *
 * For a pixel and a round: one lane of one instruction. */
#include "pixel-sort/cpu-lines.h"

/* A window then stays in the first cache. */
#define TILE_LENGTH 6144
#define SWEEP 8

typedef struct
{
  Lines lines;
  int32_t *keys; /* from place 1, where a window may start; then the tokens, and then the order */
  LsFloats *stretches;
} Scratch;

/* How many vectors the places fill. Each stretch starts at an even place. */
LS_INLINE int
count_vectors (int places)
{
  return ls_max (ls_round_up (places, 2 * LS_LANES) / LS_LANES, SWEEP);
}

static Scratch
divide (LsScratch *scratch, const LsWork *work)
{
  const LsPixelSort *settings = work->settings;
  int length = ls_min (ls_line_length (work), TILE_LENGTH);
  int vectors = count_vectors (length + 2 * settings->rounds + 1);
  Scratch parts = { take_lines (scratch, work, length) };

  parts.keys = ls_scratch_take (scratch, vectors + 2, LS_VECTOR_SIZE);
  parts.stretches = ls_scratch_take (scratch, vectors + 3 * SWEEP, LS_VECTOR_SIZE);
  return parts;
}

static LsTiling
tiling (const LsWork *work)
{
  LsScratch scratch = { 0 };
  Scratch parts = divide (&scratch, work);

  return ls_sort_tiling (work, parts.lines.lines, parts.lines.length, scratch.used);
}

/* There is room for 2 * SWEEP vectors before the first, and SWEEP after the last. */
LS_INLINE void
sweep (LsFloats *vectors, int count, int rounds)
{
  const LsFloats held = ls_from_bits (ls_ints (LS_HELD));
  int margin = ls_round_up (rounds, 2);
  LsFloats carried[SWEEP];

  /* Each stretch is continued by the ends of those in the lanes beside it. */
  for (int i = 0; i < margin; i++)
    {
      vectors[-1 - i] = ls_select (LS_LANE_NUMBERS == 0, held,
                                   ls_load_floats ((float *) &vectors[count - 1 - i] - 1));
      vectors[count + i] = ls_select (LS_LANE_NUMBERS == LS_LANES - 1, held,
                                      ls_load_floats ((float *) &vectors[i] + 1));
    }

  LS_UNROLLED (round, rounds)
    carried[round] = held;
  for (int i = -margin; i < count + margin; i += 2)
    {
      LsFloats first = vectors[i], second = vectors[i + 1];

      LS_UNROLLED (round, rounds)
        {
          LsFloats lesser = ls_min_floats (second, first), greater = ls_max_floats (first, second);

          first = carried[round];
          second = lesser;
          carried[round] = greater;
        }
      vectors[i - rounds] = first;
      vectors[i - rounds + 1] = second;
    }
}

static void
sort_line (const Line *line, void *data)
{
  const Scratch *parts = data;
  const LsSortWindow *window = &line->window;
  LsPixelSort settings = line->settings;
  int gap = window->from - window->origin, keys = window->end - window->from;
  int count = count_vectors (gap + keys);
  LsFloats *vectors = parts->stretches + 2 * SWEEP;
  int32_t *places = parts->keys + 1 - gap, *lanes = (int32_t *) vectors;

  read_keys (line, parts->keys + 1);
  /* A token holds the index of its key. */
  for (int place = 0; place < count * LS_LANES; place += LS_LANES)
    {
      LsInts index = LS_LANE_NUMBERS + (place - gap);
      LsFloats token = ls_sort_token (ls_load (places + place) & 0xffff, index, settings);

      ls_store (places + place,
                ls_select_ints ((index < 0) | (index >= keys), ls_ints (LS_HELD), ls_bits (token)));
    }
  for (int i = 0; i < count; i++)
    LS_UNROLLED (lane, LS_LANES)
      lanes[i * LS_LANES + lane] = places[lane * count + i];

  for (int round = 0; round + SWEEP <= settings.rounds; round += SWEEP)
    sweep (vectors, count, SWEEP);
  for (int round = 0; round + 2 <= settings.rounds % SWEEP; round += 2)
    sweep (vectors, count, 2);
  if (settings.rounds % 2 != 0)
    sweep (vectors, count, 1);

  for (int i = 0; i < count; i++)
    vectors[i] = ls_from_bits (ls_token_place (vectors[i]));
  for (int i = 0; i < count; i++)
    LS_UNROLLED (lane, LS_LANES)
      places[lane * count + i] = lanes[i * LS_LANES + lane];
  move_line (line, places + window->start - window->origin);
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  Scratch parts = divide (&(LsScratch){ scratch }, work);

  sort_lines (work, tile, &parts.lines, sort_line, &parts);
}

const LsRoutine LS_CPU (ls_odd_even_sort) = { tiling, run };
