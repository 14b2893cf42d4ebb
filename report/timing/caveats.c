#include "config.h"

#include "report/timing/caveats.h"

#include "report/text.h"
#include "report/timing/results.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static char *
describe_work (const Measurement *result)
{
  if (result->image == NULL)
    return g_strdup (result->recipe);
  /* TRANSLATORS: a recipe, then the name of a file or layer. */
  return g_strdup_printf (_ ("%s, on “%s”"), result->recipe, result->image);
}

static char *
describe_machine (const Measurement *result)
{
  const char *unknown = _ ("unknown");
  g_autofree char *threads =
      result->threads > 0 ? g_strdup_printf ("%.0f", result->threads) : g_strdup (unknown);

  return g_strdup_printf (_ ("Processor: %s. Threads used: %s. Linseed version: %s."),
                          result->processor != NULL ? result->processor : unknown, threads,
                          result->version != NULL ? result->version : unknown);
}

/* The description that all results share, or else NULL. */
static char *
describe_all (const Results *results, char *(*describe) (const Measurement *) )
{
  g_autofree char *common = NULL;

  RESULTS_EACH (results, result)
    {
      g_autofree char *text = describe (result);

      if (common != NULL && !g_str_equal (common, text))
        return NULL;
      g_free (common);
      common = g_steal_pointer (&text);
    }
  return g_steal_pointer (&common);
}

char *
caveats_title (const Results *results)
{
  char *work = describe_all (results, describe_work);

  return work != NULL ? work : g_strdup (_ ("Timings of several recipes or pictures"));
}

char *
caveats_subtitle (const Results *results)
{
  char *machine = describe_all (results, describe_machine);

  return machine != NULL ? machine : g_strdup (_ ("The machines are named in the notes."));
}

typedef struct
{
  GPtrArray *texts;
  gboolean for_tables; /* which show everything */
  TimingView view;
} Notes;

static gboolean
shows (const Notes *notes, TimingView view)
{
  return notes->for_tables || notes->view == view;
}

/* Leaves out a note that is there already. */
static void G_GNUC_PRINTF (2, 3) note (Notes *notes, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  if (!g_ptr_array_find_with_equal_func (notes->texts, text, g_str_equal, NULL))
    g_ptr_array_add (notes->texts, g_steal_pointer (&text));
}

static void
note_setups (Notes *notes, const Results *results, const GArray *all)
{
  for (guint i = 0; results->n_setups > 1 && i < all->len; i++)
    {
      const Measurement *first = g_array_index (all, Series, i).first;
      g_autofree char *letter = results_setup_letter (first->setup);
      g_autofree char *work = describe_work (first);
      g_autofree char *machine = describe_machine (first);

      note (notes, "%s %s. %s", letter, work, machine);
    }
}

static void
note_devices (Notes *notes, const Results *results)
{
  g_autofree gboolean *started = g_new0 (gboolean, results->n_series);

  RESULTS_EACH (results, result)
    {
      g_autofree char *label = results_label (results, result);

      if (result->description != NULL
          && (notes->for_tables || notes->view != VIEW_BLOCKS || result->block > 0))
        /* TRANSLATORS: a device, then its description. */
        note (notes, _ ("%s: %s."), label, result->description);
      if (shows (notes, VIEW_SIZES) && result->cold_start >= 0 && !started[result->series])
        {
          g_autofree char *time = format_number (result->cold_start);

          note (notes, _ ("%s took %s ms to start cold, which is in no other figure."), label,
                time);
          started[result->series] = TRUE;
        }
    }
}

static void
note_growth (Notes *notes, const GArray *all, const Series *series)
{
  double slope = series_slope (series);
  Crossover crossover = series_crossover (all, series);
  g_autofree char *megapixels = format_number (crossover.pixels / 1e6);

  if (notes->for_tables && !isnan (slope))
    note (notes, _ ("%s: the slope of time over size on the log/log plot is %.2f."), series->label,
          slope);
  if (notes->for_tables && crossover.outcome == CROSSOVER_AT)
    note (notes, _ ("%s overtakes cpu at about %s megapixels."), series->label, megapixels);
  else if (crossover.outcome == CROSSOVER_ALWAYS)
    note (notes, _ ("%s is ahead of cpu at every size that was timed."), series->label);
  else if (crossover.outcome == CROSSOVER_NEVER)
    note (notes, _ ("%s does not overtake cpu up to the largest size that was timed."),
          series->label);
}

char *
caveats_trouble (const Results *results, const Measurement *result)
{
  g_autofree char *label = results_label (results, result);
  g_autofree char *size = measurement_size_text (result);

  if (measurement_is_refusal (result))
    return g_strdup_printf (_ ("%s cannot take blocks of %.0f: %s."), label, result->block,
                            result->problem);
  if (result->problem != NULL)
    return g_strdup_printf (_ ("%s was not timed at %s: %s."), label, size, result->problem);
  if (result->differing > 0 && result->reference != NULL)
    return g_strdup_printf (_ ("%s at %s differs from %s in %.0f of %.0f values."), label, size,
                            result->reference, result->differing, result->compared);
  return NULL;
}

static void
note_method (Notes *notes, const Results *results)
{
  gboolean has_estimates = FALSE, has_phases = results_count_phased (results) > 0;

  RESULTS_EACH (results, result)
    has_estimates |= measurement_is_estimate (result);

  gboolean has_figures = shows (notes, VIEW_DEVICES), has_blocks = notes->view == VIEW_BLOCKS;
  const struct
  {
    gboolean applies;
    const char *text;
  } rules[] = {
    { notes->for_tables || !has_blocks,
      _ ("Devices are timed from pixels in memory to pixels in memory, after a warm-up.") },
    { notes->for_tables,
      _ ("Spread is the range of the middle half of the runs, over the median.") },
    { has_figures, _ ("Speed-up is over serial.") },
    { has_figures && has_estimates,
      _ ("~ marks an estimate: the whole image would take too long, so a crop was timed.") },
    { !has_figures && has_estimates,
      _ ("Where the whole image would take too long, the time is estimated from a crop.") },
    { has_figures && has_phases,
      _ ("Copies and kernels can overlap, and so add up to more than the median. Host time is "
         "what is left of it.") },
    { !has_figures && has_blocks, _ ("Kernel time leaves out the copies to and from the device.") },
    { has_blocks,
      _ ("Block sizes count threads, so 16x16 is 256. By default each kernel picks its own.") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    if (rules[i].applies)
      note (notes, "%s", rules[i].text);
}

static void
note_rival (Notes *notes, const Results *results, const Measurement *result)
{
  RESULTS_EACH (results, ours)
    if (measurement_is (ours, KIND_IN_GIMP) && ours->bench == result->bench && ours->median > 0
        && result->median > 0 && measurement_pixels (ours) == measurement_pixels (result))
      {
        g_autofree char *size = measurement_size_text (result);
        g_autofree char *ratio =
            format_figure (result->median / ours->median,
                           measurement_is_estimate (result) || measurement_is_estimate (ours));

        note (notes, _ ("At %s, GIMP’s own filter takes %s times as long as Linseed in GIMP."),
              size, ratio);
      }
  note (notes, "%s",
        _ ("GIMP’s own filter computes something slightly different, and its time includes GIMP’s "
           "handling of the pixels. Compare it with “Linseed in GIMP”, which runs from the click "
           "to the result."));
}

static char **
list_notes (const Results *results, gboolean for_tables)
{
  Notes *notes = &(Notes){ g_ptr_array_new (), for_tables, results_choose_view (results) };
  g_autoptr (GArray) all = series_list (results);

  RESULTS_EACH (results, result)
    {
      g_autofree char *trouble = caveats_trouble (results, result);

      if (trouble != NULL)
        note (notes, "%s", trouble);
      if (measurement_is (result, KIND_GIMP))
        note_rival (notes, results, result);
    }
  for (guint i = 0; shows (notes, VIEW_SIZES) && i < all->len; i++)
    note_growth (notes, all, &g_array_index (all, Series, i));
  note_setups (notes, results, all);
  note_devices (notes, results);
  note_method (notes, results);
  g_ptr_array_add (notes->texts, NULL);
  return (char **) g_ptr_array_free (notes->texts, FALSE);
}

char **
caveats_for_tables (const Results *results)
{
  return list_notes (results, TRUE);
}

char **
caveats_for_plot (const Results *results)
{
  return list_notes (results, FALSE);
}
