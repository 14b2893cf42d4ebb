/* Odd-even transposition as the GPU kernel does it, with one loop in place of a block's threads:
 * the same windows, tokens and pairs. Half a comparison for each pixel and round. */
#include "pixel-sort/radix.h"

#define TILE_LENGTH 4096
#define TILE_LINES 8

static int
read_key (const LsWork *work, const LsSortWindow *window, int line, int position)
{
  LsSpot spot = ls_sort_spot (window, line, position, *(const LsPixelSort *) work->settings);

  return ls_sort_key (ls_load_pixel (&work->in[0], spot.x, spot.y), work->out.layout.format);
}

static void
move_pixel (const LsWork *work, const LsSortWindow *window, int line, int from, int to)
{
  const LsPixelSort *settings = work->settings;
  LsSpot source = ls_sort_spot (window, line, from, *settings);
  LsSpot target = ls_sort_spot (window, line, to, *settings);

  ls_store_pixel (&work->out, target.x, target.y, ls_load_pixel (&work->in[0], source.x, source.y));
}

static LsTiling
odd_even_tiling (const LsWork *work)
{
  const LsPixelSort *settings = work->settings;

  return ls_sort_tiling (work, TILE_LINES, TILE_LENGTH,
                         sizeof (float) * (TILE_LENGTH + 2 * settings->rounds + 3));
}

static void
odd_even (const LsWork *work, LsRect tile, void *scratch)
{
  LsPixelSort settings = *(const LsPixelSort *) work->settings;
  LsSortWindow window = ls_sort_window (tile, &work->out.layout, settings);
  float *tokens = scratch;

  for (int line = 0; line < window.lines; line++)
    {
      for (int place = 0; place <= 2 * ls_window_pairs (&window); place++)
        {
          int position = window.origin + place;

          tokens[place] =
              position >= window.from && position < window.end
                  ? ls_sort_token (read_key (work, &window, line, position), place, settings)
                  : ls_from_bits (LS_HELD);
        }

      for (int round = 0; round < settings.rounds; round++)
        {
          int end = ls_end_pair (&window, settings.rounds - round);

          for (int pair = ls_first_pair (&window, settings.rounds - round); pair < end; pair++)
            {
              float *two = tokens + 2 * pair + round % 2;
              float first = two[0], second = two[1];

              two[0] = ls_min_floats (second, first);
              two[1] = ls_max_floats (first, second);
            }
        }

      for (int to = window.start; to < window.start + window.count; to++)
        move_pixel (work, &window, line,
                    window.origin + ls_token_place (tokens[to - window.origin]), to);
    }
}

static LsTiling
full_tiling (const LsWork *work)
{
  int length = ls_line_length (work);
  LsScratch scratch = { 0 };

  ls_take_radix (&scratch, length);
  return ls_sort_tiling (work, TILE_LINES, length, scratch.used);
}

static void
full (const LsWork *work, LsRect tile, void *scratch)
{
  LsPixelSort settings = *(const LsPixelSort *) work->settings;
  LsSortWindow window = ls_sort_window (tile, &work->out.layout, settings);
  LsRadix radix = ls_take_radix (&(LsScratch){ scratch }, window.length);

  for (int line = 0; line < window.lines; line++)
    {
      for (int position = 0; position < window.length; position++)
        radix.keys[position] = read_key (work, &window, line, position);

      const int32_t *order =
          ls_order_line (radix, window.length, work->out.layout.format, settings);

      for (int to = window.start; to < window.start + window.count; to++)
        move_pixel (work, &window, line, order[to], to);
    }
}

const LsRoutine ls_odd_even_sort_serial = { odd_even_tiling, odd_even };
const LsRoutine ls_full_sort_serial = { full_tiling, full };
