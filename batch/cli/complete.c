#include "cli/complete.h"

#include "cli/flags.h"
#include "cli/parse.h"
#include "formats/format.h"

#include <stdio.h>

/* What the finished words say about the one being typed. */
typedef struct
{
  const BatchCommand *command;
  const LinseedFilter *filter; /* the last one */
  BatchTakes wanted;           /* FILTERS or PRESET if the next plain word is one */
  const char *open;            /* a flag or setting whose value comes next */
  gboolean after_dashes;
} Place;

/* Offers start with kept, and only those that go on with typed are made. */
typedef struct
{
  const char *kept, *typed;
} Stem;

static void
offer (Stem stem, const char *word, const char *description)
{
  if (g_str_has_prefix (word, stem.typed))
    printf ("%s%s\t%s\n", stem.kept, word, description);
}

static void
offer_files (void)
{
  puts (":files");
}

static const LinseedSetting *
find_setting (const Place *place, const char *word)
{
  return place->filter != NULL && g_str_has_prefix (word, "--")
             ? linseed_filter_find_setting (place->filter, word + 2)
             : NULL;
}

static gboolean
needs_value (const Place *place, const char *word)
{
  const BatchFlag *flag = batch_flag_find (word);
  const LinseedSetting *setting = find_setting (place, word);

  if (flag != NULL)
    return flag->value != NULL && strchr (word, '=') == NULL;
  return setting != NULL && linseed_setting_get_kind (setting) != LINSEED_SETTING_SWITCH;
}

static const LinseedFilter *
last_filter_of_preset (const char *name)
{
  g_autoptr (LinseedRecipe) recipe = batch_recipe_named (name, NULL);
  const LinseedFilter *last = NULL;

  for (guint step = 0; recipe != NULL && linseed_recipe_filter_at (recipe, step) != NULL; step++)
    last = linseed_recipe_filter_at (recipe, step);
  return last;
}

static void
pass_plain_word (Place *place, const char *word)
{
  if (place->command == NULL)
    {
      place->command = batch_command_find (word);
      place->wanted = place->command->takes & (BATCH_TAKES_FILTERS | BATCH_TAKES_PRESET);
      if (place->command->name != NULL)
        return;
    }

  if ((place->command->takes & BATCH_TAKES_CELLS) && batch_word_names_recipe (word))
    place->wanted = BATCH_TAKES_FILTERS;
  if (place->wanted == BATCH_TAKES_FILTERS && linseed_filter_find (word) != NULL)
    place->filter = linseed_filter_find (word);
  else if (place->wanted != 0)
    place->filter = last_filter_of_preset (word);
  place->wanted = place->filter != NULL && g_str_equal (word, "then") ? BATCH_TAKES_FILTERS : 0;
}

static void
pass_word (Place *place, const char *word)
{
  if (batch_flag_find (word) == batch_flag_find ("--from"))
    place->wanted = 0;
  if (place->open != NULL)
    place->open = NULL;
  else if (g_str_equal (word, "--"))
    place->after_dashes = TRUE;
  else if (word[0] != '-' || word[1] == '\0')
    pass_plain_word (place, word);
  else if (needs_value (place, word))
    place->open = word;
}

static void
offer_flag_values (const BatchFlag *flag, Stem stem)
{
  static const char *const file_values[] = { "FILE", "OUTPUT", "REPORT", NULL };
  const LinseedDevice *device;
  const BatchFormat *format;

  if (g_str_equal (flag->name, "--device"))
    {
      offer (stem, "auto", "");
      for (guint i = 0; (device = linseed_device_at (i)) != NULL; i++)
        if (linseed_device_get_problem (device) == NULL)
          offer (stem, linseed_device_get_name (device), linseed_device_get_description (device));
    }
  else if (g_str_equal (flag->name, "--format"))
    {
      for (guint i = 0; (format = batch_format_at (i)) != NULL; i++)
        if (format->bits > 0)
          offer (stem, format->extensions[0], "");
    }
  else if (flag->value != NULL && g_strv_contains (file_values, flag->value))
    offer_files ();
}

static void
offer_values (const Place *place, const char *name, Stem stem)
{
  const BatchFlag *flag = batch_flag_find (name);
  const LinseedSetting *setting = find_setting (place, name);
  const char *choice;

  if (flag != NULL)
    offer_flag_values (flag, stem);
  else if (setting != NULL)
    for (guint i = 0; (choice = linseed_setting_choice_name_at (setting, i)) != NULL; i++)
      offer (stem, choice, "");
}

static void
offer_settings (const LinseedFilter *filter, Stem stem)
{
  const LinseedSetting *setting;

  for (guint i = 0; (setting = linseed_filter_setting_at (filter, i)) != NULL; i++)
    {
      g_autofree char *on = g_strconcat ("--", linseed_setting_get_name (setting), NULL);
      g_autofree char *off = g_strconcat ("--no-", linseed_setting_get_name (setting), NULL);

      offer (stem, on, linseed_setting_get_help (setting));
      if (linseed_setting_get_kind (setting) == LINSEED_SETTING_SWITCH)
        offer (stem, off, "");
    }
}

static void
offer_flags (const Place *place, Stem stem)
{
  BatchTakes takes = place->command != NULL ? place->command->takes : 0;

  if (place->filter != NULL && place->wanted == 0)
    offer_settings (place->filter, stem);
  for (const BatchFlag *flag = batch_flags; flag->help != NULL; flag++)
    if ((flag->group & ~takes) == 0)
      offer (stem, flag->name, _ (flag->help));
}

static void
offer_plain_words (const Place *place, Stem stem)
{
  BatchTakes takes = place->command != NULL ? place->command->takes : 0;
  gboolean wants_step = place->command == NULL || place->wanted == BATCH_TAKES_FILTERS;
  gboolean has_cells = (takes & BATCH_TAKES_CELLS) != 0;
  g_auto (GStrv) presets = linseed_preset_list ();
  const LinseedFilter *filter;

  if (place->command == NULL)
    for (const BatchCommand *command = batch_commands; command->help != NULL; command++)
      if (command->name != NULL)
        offer (stem, command->name, _ (command->help));
  if (wants_step || has_cells || (takes & BATCH_TAKES_FILTER_NAMES))
    for (guint i = 0; (filter = linseed_filter_at (i)) != NULL; i++)
      offer (stem, linseed_filter_get_name (filter), linseed_filter_get_help (filter));
  if (wants_step || has_cells || place->wanted == BATCH_TAKES_PRESET)
    for (char **name = presets; *name != NULL; name++)
      offer (stem, *name, "");
  if ((wants_step && (takes & BATCH_TAKES_TIMING) && place->filter == NULL)
      || (takes & BATCH_TAKES_FILTER_NAMES))
    offer (stem, "stats", "");

  if (wants_step || (takes & BATCH_TAKES_FILTER_NAMES) || place->command->max_inputs == 0)
    return;
  if (place->filter != NULL)
    offer (stem, "then", _ ("Add another filter"));
  offer_files ();
}

BatchExit
batch_complete (const char *const *words)
{
  Place place = { 0 };

  for (; words[0] != NULL && words[1] != NULL; words++)
    pass_word (&place, *words);

  const char *typed = *words != NULL ? *words : "";
  const char *equals = strchr (typed, '=');

  if (place.after_dashes)
    offer_files ();
  else if (place.open != NULL)
    offer_values (&place, place.open, (Stem){ "", typed });
  else if (typed[0] != '-')
    offer_plain_words (&place, (Stem){ "", typed });
  else if (equals == NULL)
    offer_flags (&place, (Stem){ "", typed });
  else
    {
      g_autofree char *name = g_strndup (typed, equals - typed);
      g_autofree char *kept = g_strconcat (name, "=", NULL);
      offer_values (&place, name, (Stem){ kept, equals + 1 });
    }
  return BATCH_EXIT_DONE;
}
