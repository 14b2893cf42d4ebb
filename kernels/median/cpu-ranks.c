/* Medians of 16-bit and float samples, in two stages. A tile's keys are sorted, and their order is
 * cut into at most 256 bins of equal size. The median of the bins gives the median's bin and its
 * rank there; vectors then test which of that bin's members lie in the window, and count them. */
#include "median/cpu.h"

#define MAX_DIGIT_BITS 16
/* Members that are tested at once, and so the least in a bin. */
#define CHUNK_SHIFT 6
#define CHUNK (1 << CHUNK_SHIFT)

LsRanks
ls_ranks_lay_out (int count, LsScratch *scratch)
{
  LsRanks ranks = { 0 };

  ranks.places = ls_scratch_take (scratch, count + CHUNK, 4);
  ranks.half_sorted = ls_scratch_take (scratch, count, 4);
  ranks.starts = ls_scratch_take (scratch, (1 << MAX_DIGIT_BITS) + LS_LANES, 4);
  return ranks;
}

/* Of a key less the tile's least. */
typedef struct
{
  uint32_t least;
  int shift;
  uint32_t mask, last;
} Digit;

LS_INLINE uint32_t
digit_of (uint32_t key, Digit digit)
{
  return (key - digit.least) >> digit.shift & digit.mask;
}

/* Rows of keys end with a vector of copies of their last. */
static void
find_range (const LsRanks *ranks, const LsBinned *binned, uint32_t *least, uint32_t *most)
{
  LsWords highest = { 0 }, inverted = { 0 };

  for (int y = 0; y < binned->height; y++)
    for (int x = 0; x < binned->width; x += LS_LANES)
      {
        LsWords keys = (LsWords) ls_load (ranks->keys + y * binned->pitch + x);

        highest = ls_max_words (highest, keys);
        inverted = ls_max_words (inverted, ~keys);
      }
  *least = UINT32_MAX;
  *most = 0;
  for (int i = 0; i < LS_LANES; i++)
    {
      *least = ~inverted[i] < *least ? ~inverted[i] : *least;
      *most = highest[i] > *most ? highest[i] : *most;
    }
}

/* Where the keys of each digit start in their order. */
LS_INLINE void
find_starts (const LsRanks *ranks, const LsBinned *binned, Digit digit)
{
  uint32_t *starts = ranks->starts;
  LsInts before = { 0 }, none = { 0 };

  memset (starts, 0, (digit.last + LS_LANES) * sizeof *starts);
  for (int y = 0, width = binned->width; y < binned->height; y++)
    {
      const uint32_t *keys = ranks->keys + y * binned->pitch;

#pragma GCC unroll 4
      for (int x = 0; x < width; x++)
        starts[digit_of (keys[x], digit)]++;
    }

#define EARLIER(i, by) ((i) < (by) ? LS_LANES : (i) - (by))
  for (uint32_t i = 0; i <= digit.last; i += LS_LANES)
    {
      LsInts counts = ls_load (starts + i), sums = counts;

      sums += LS_SHUFFLE (sums, none, EARLIER, 1);
      sums += LS_SHUFFLE (sums, none, EARLIER, 2);
      sums += LS_SHUFFLE (sums, none, EARLIER, 4);
      sums += LS_SHUFFLE (sums, none, EARLIER, 8);
      ls_store (starts + i, before + sums - counts);
      before += LS_SHUFFLE (sums, sums, LS_SAME, LS_LANES - 1);
    }
}

/* A counting sort of the places by one digit. Their bins hold if it is the only one. */
LS_INLINE void
sort_tile (const LsRanks *ranks, const LsBinned *binned, Digit digit, uint32_t *places)
{
  uint32_t *starts = ranks->starts;
  int shift = ranks->shift;

  find_starts (ranks, binned, digit);
  for (int y = 0, width = binned->width; y < binned->height; y++)
    {
      const uint32_t *keys = ranks->keys + y * binned->pitch;
      uint8_t *bins = binned->bins + y * binned->pitch;

#pragma GCC unroll 4
      for (int x = 0; x < width; x++)
        {
          uint32_t rank = starts[digit_of (keys[x], digit)]++;

          places[rank] = (y << 16) + x;
          bins[x] = rank >> shift;
        }
    }
}

LS_INLINE size_t
index_of (uint32_t place, size_t pitch)
{
  return (place >> 16) * pitch + (place & 0xffff);
}

static void
sort_again (LsRanks ranks, LsBinned binned, Digit digit)
{
  find_starts (&ranks, &binned, digit);
  for (int i = 0; i < binned.width * binned.height; i++)
    {
      uint32_t place = ranks.half_sorted[i];
      size_t at = index_of (place, binned.pitch);
      uint32_t rank = ranks.starts[digit_of (ranks.keys[at], digit)]++;

      ranks.places[rank] = place;
      binned.bins[at] = rank >> ranks.shift;
    }
}

void
ls_rank_keys (LsRanks *ranks, const LsBinned *binned)
{
  int count = binned->width * binned->height;
  uint32_t least, most;

  ranks->shift = CHUNK_SHIFT;
  while (256 << ranks->shift < count)
    ranks->shift++;
  /* No window holds these. */
  memset (ranks->places + count, 0xff, CHUNK * sizeof *ranks->places);

  find_range (ranks, binned, &least, &most);
  if ((most - least) >> MAX_DIGIT_BITS == 0)
    {
      sort_tile (ranks, binned, (Digit){ least, 0, UINT32_MAX, most - least }, ranks->places);
      return;
    }

  int low_bits = (32 - __builtin_clz (most - least)) / 2;
  uint32_t mask = (1u << low_bits) - 1;

  sort_tile (ranks, binned, (Digit){ least, 0, mask, mask }, ranks->half_sorted);
  sort_again (*ranks, *binned, (Digit){ least, low_bits, UINT32_MAX, (most - least) >> low_bits });
}

/* One bit for each of a chunk's places that lies in the window with this corner. */
LS_INLINE uint64_t
find_inside (const uint32_t *places, LsShorts corner, uint16_t margins)
{
  LsInts beyond[CHUNK / LS_LANES];
  uint64_t inside = 0;

  LS_UNROLLED (i, CHUNK / LS_LANES)
    beyond[i] = (LsInts) ls_excess ((LsShorts) ls_load (places + i * LS_LANES) - corner, margins);
#if LS_LANES == 8
  LS_UNROLLED (i, 2)
    {
      const __m256i *four = (const __m256i *) beyond + 4 * i;
      __m256i bytes = _mm256_packs_epi16 (_mm256_packs_epi32 (four[0], four[1]),
                                          _mm256_packs_epi32 (four[2], four[3]));

      bytes = _mm256_permutevar8x32_epi32 (bytes, _mm256_setr_epi32 (0, 4, 1, 5, 2, 6, 3, 7));
      inside |= (uint64_t) (uint32_t) _mm256_movemask_epi8 (
                    _mm256_cmpeq_epi8 (bytes, _mm256_setzero_si256 ()))
                << 32 * i;
    }
#else
  LS_UNROLLED (i, CHUNK / LS_LANES)
    inside |= (uint64_t) ls_lane_bits (beyond[i] == 0) << i * LS_LANES;
#endif
  return inside;
}

/* Counts from 1. */
LS_INLINE int
find_set_bit (uint64_t bits, uint32_t rank)
{
#ifdef __BMI2__
  return __builtin_ctzll (_pdep_u64 (UINT64_C (1) << (rank - 1), bits));
#else
  while (--rank > 0)
    bits &= bits - 1;
  return __builtin_ctzll (bits);
#endif
}

LS_INLINE uint32_t
count_members (const uint32_t *places, LsShorts corner, uint16_t margins, uint32_t rank)
{
  for (;; places += CHUNK)
    {
      uint64_t inside = find_inside (places, corner, margins);
      uint32_t count = __builtin_popcountll (inside);

      if (rank <= count)
        return places[find_set_bit (inside, rank)];
      rank -= count;
    }
}

LS_INLINE uint32_t
weigh_members (const uint32_t *places, LsShorts corner, const LsBinned *binned, uint32_t rank)
{
  for (;; places += CHUNK)
    for (uint64_t inside = find_inside (places, corner, 2 * binned->radius); inside != 0;
         inside &= inside - 1)
      {
        uint32_t place = places[__builtin_ctzll (inside)];
        uint32_t votes = binned->votes[index_of (place, binned->pitch)];

        if (rank <= votes)
          return place;
        rank -= votes;
      }
}

LS_INLINE void
find_keys (LsRanks ranks, LsBinned binned, int y, LsFound found, uint32_t *medians, bool weighted)
{
  LsInts corner = ls_ints (y << 16);

  for (int x = 0; x < binned.width - 2 * binned.radius; x++, corner += 1)
    {
      const uint32_t *members = ranks.places + ((size_t) found.bins[x] << ranks.shift);
      uint32_t rank = found.ranks[x];
      uint32_t place = !weighted
                           ? count_members (members, (LsShorts) corner, 2 * binned.radius, rank)
                       : rank > 0 ? weigh_members (members, (LsShorts) corner, &binned, rank)
                                  : 0;

      medians[x] = ranks.keys[index_of (place, binned.pitch)];
    }
}

void
ls_find_keys (const LsRanks *ranks, const LsBinned *binned, int y, LsFound found, uint32_t *medians)
{
  if (binned->votes != NULL)
    find_keys (*ranks, *binned, y, found, medians, true);
  else
    find_keys (*ranks, *binned, y, found, medians, false);
}
