/* --help */
#include "cli/flags.h"
#include "commands/filters.h"

static void
print_heading (const char *heading)
{
  batch_print ("%s", "");
  batch_print ("%s", heading);
}

static void
print_flags (BatchTakes groups)
{
  print_heading (_ ("Flags:"));
  for (const BatchFlag *flag = batch_flags; flag->help != NULL; flag++)
    {
      if ((flag->group & ~groups) != 0)
        continue;
      g_autofree char *term = batch_flag_get_term (flag);
      batch_describe_row (term, _ (flag->help));
    }
}

static void
print_presets (void)
{
  g_auto (GStrv) names = linseed_preset_list ();

  print_heading (_ ("Presets:"));
  for (char **name = names; *name != NULL; name++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (LinseedRecipe) recipe = linseed_preset_load (*name, &error);
      g_autofree char *text = recipe != NULL ? linseed_recipe_to_string (recipe)
                                             : g_utf8_make_valid (error->message, -1);
      batch_describe_row (*name, text);
    }
}

static void
print_overview (void)
{
  const LinseedFilter *filter;
  BatchTakes groups = 0;

  batch_print ("%s", _ ("Usage:"));
  for (const BatchCommand *command = batch_commands; command->help != NULL; command++)
    {
      g_autofree char *usage = g_strconcat ("linseed ", _ (command->usage), NULL);
      batch_describe_row (usage, _ (command->help));
      groups |= command->takes;
    }

  print_heading (_ ("Filters ('linseed FILTER --help' lists a filter's settings):"));
  for (guint i = 0; (filter = linseed_filter_at (i)) != NULL; i++)
    batch_describe_row (linseed_filter_get_name (filter), linseed_filter_get_help (filter));

  print_heading (_ ("A preset's name works as a filter's; 'linseed run --help' lists them."));

  print_flags (groups);
  print_heading (_ ("Exit status: 0 all done, 1 some input or device failed, 2 wrong usage."));
}

BatchExit
batch_help (const BatchCommand *command, const BatchOptions *options)
{
  const LinseedFilter *filter;

  if (command == NULL)
    {
      print_overview ();
      return BATCH_EXIT_DONE;
    }

  batch_print ("%s linseed %s", _ ("Usage:"), _ (command->usage));
  batch_print ("%s", _ (command->help));
  for (guint step = 0; (filter = linseed_recipe_filter_at (options->recipe, step)) != NULL; step++)
    {
      batch_print ("%s", "");
      batch_describe_filter (filter);
    }
  if (command->takes & (BATCH_TAKES_PRESET | BATCH_TAKES_CELLS))
    print_presets ();
  print_flags (command->takes);
  return BATCH_EXIT_DONE;
}
