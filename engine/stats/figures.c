#include "stats/figures.h"

/* A slot's samples are base + unit * detail. */
typedef struct
{
  guint64 count;
  int bin; /* -1 for NaNs and infinities */
  long double base, unit, details;
  long double scatter; /* the sum of the details' squared deviations */
} Slot;

static void
place_floats (Slot *slot, int index)
{
  gboolean negative = index >= LS_BINS + 256;
  int exponent = index < LS_BINS ? 118 + (int) g_bit_storage (index) : index % 256;

  slot->unit = ldexpl (negative ? -1 : 1, MAX (exponent, 1) - 150);
  if (index >= LS_BINS)
    slot->bin = exponent == 255 ? -1 : negative || exponent < 127 ? 0 : LS_BINS - 1;
}

/* The sum of squares may take 96 bits. Where nearly all of it cancels, what is left is found
 * exactly in words that wrap around. */
static long double
find_scatter (const guint64 *parts, long double details)
{
  guint64 count = parts[LS_COUNT];
  guint64 middle = (guint64) (details / count + 0.5L);
  guint64 wrapped_details = parts[LS_DETAILS] + (parts[LS_DETAILS_16] << 16);
  guint64 wrapped = parts[LS_SQUARES] + (parts[LS_SQUARES_16] << 16) + (parts[LS_SQUARES_32] << 32)
                    - middle * (2 * wrapped_details - count * middle);
  long double off = (gint64) (wrapped_details - count * middle);
  long double rough = parts[LS_SQUARES] + 0x1p16L * parts[LS_SQUARES_16]
                      + 0x1p32L * parts[LS_SQUARES_32] - details * details / count;

  return rough > 0x1p62L ? rough : wrapped - off * off / count;
}

static Slot
read_slot (const LsTally *tally, LsFormat format, int channel, int index)
{
  guint64 parts[LS_MAX_PARTS] = { 0 };

  for (int part = 0; part < ls_parts (format); part++)
    parts[part] = tally->parts[ls_part_index (format, channel, part, index)];

  Slot slot = {
    .count = parts[LS_COUNT],
    .bin = index,
    .unit = 1,
    .details = parts[LS_DETAILS] + 0x1p16L * parts[LS_DETAILS_16],
  };

  slot.scatter = find_scatter (parts, slot.details);
  if (format.sample == LS_FLOAT)
    place_floats (&slot, index);
  else
    slot.base = format.sample == LS_U8 ? index : index << 8;
  return slot;
}

/* Undoes ls_rank(). */
static double
ranked_value (guint32 rank, LsFormat format)
{
  if (format.sample != LS_FLOAT)
    return rank;
  return ls_from_bits ((int) (rank >> 31 ? rank & 0x7fffffff : ~rank)) + 0.0; /* never -0 */
}

/* Within each slot and then between them, so that no large squares cancel. */
static long double
sum_squared_deviations (const Slot *slots, int count, long double mean)
{
  long double sum = 0;

  for (const Slot *slot = slots; slot < slots + count; slot++)
    {
      long double apart = slot->base + slot->unit * slot->details / slot->count - mean;

      sum += slot->scatter * slot->unit * slot->unit + apart * apart * slot->count;
    }
  return sum;
}

void
ls_figures_init (LsFigures *figures, const LsTally *tally, LsFormat format, int channel)
{
  g_autofree Slot *slots = g_new (Slot, ls_slots (format));
  int used = 0;
  guint64 count = 0;
  long double sum = 0;

  *figures = (LsFigures){ { 0, 0, NAN, NAN, NAN, NAN } };
  for (int i = 0; i < ls_slots (format); i++)
    {
      if (tally->parts[ls_part_index (format, channel, LS_COUNT, i)] == 0)
        continue;

      Slot slot = read_slot (tally, format, channel, i);

      figures->pixels += slot.count;
      if (slot.bin < 0)
        continue;
      slots[used++] = slot;
      count += slot.count;
      sum += slot.base * slot.count + slot.unit * slot.details;
      figures->histogram[slot.bin] += slot.count;
      if (format.sample != LS_FLOAT)
        figures->exact_sum += (guint64) slot.base * slot.count + (guint64) slot.details;
    }
  if (count == 0)
    return;

  double least = ranked_value (~tally->extremes[channel][1], format);
  double most = ranked_value (tally->extremes[channel][0], format);
  long double squares = sum_squared_deviations (slots, used, sum / count);

  figures->values[LINSEED_STATISTIC_COUNT] = (double) count;
  figures->values[LINSEED_STATISTIC_SUM] = (double) sum;
  figures->values[LINSEED_STATISTIC_MEAN] = (double) (sum / count);
  figures->values[LINSEED_STATISTIC_DEVIATION] = (double) sqrtl (squares / count);
  figures->values[LINSEED_STATISTIC_MINIMUM] = least;
  figures->values[LINSEED_STATISTIC_MAXIMUM] = most;
}
