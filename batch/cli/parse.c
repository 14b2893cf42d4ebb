#include "cli/parse.h"

#include "cli/flags.h"
#include "commands/commands.h"
#include "formats/format.h"
#include "io/file.h"
#include "report/timing/study.h"
#include "tasks/memory.h"

typedef struct
{
  const BatchCommand *command;
  BatchOptions *options;
  const char *const *words;
  BatchTakes wanted; /* what the next plain word must be: FILTERS, PRESET or 0 for an input */
  GString *label;    /* the words of the recipe under way */
  GHashTable *given; /* each BatchFlag, with its last value */
} Parser;

static gboolean
take_flag (Parser *parser, const BatchFlag *flag, GError **error)
{
  const char *word = *parser->words++;
  const char *value = strchr (word, '=');

  if (value != NULL)
    value++;
  else if (flag->value != NULL && *parser->words != NULL
           && !g_str_has_prefix (*parser->words, "--"))
    value = *parser->words++;

  if (flag->value == NULL && value != NULL)
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("%s takes no value"), flag->name);
  if (flag->value != NULL && (value == NULL || *value == '\0'))
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("%s needs a value"), word);

  g_hash_table_insert (parser->given, (BatchFlag *) flag, (char *) (value != NULL ? value : ""));
  return flag->read (flag, value, parser->options, error);
}

static gboolean
has_filter (const Parser *parser)
{
  return linseed_recipe_filter_at (parser->options->recipe, 0) != NULL;
}

static gboolean
take_setting (Parser *parser, GError **error)
{
  const char *word = *parser->words;

  if (!g_str_has_prefix (word, "--"))
    return batch_fail (error, BATCH_ERROR_USAGE,
                       _ ("unknown flag '%s'; if it is a file, put -- before it"), word);
  if (!has_filter (parser) || parser->wanted != 0)
    return batch_fail (error, BATCH_ERROR_USAGE,
                       _ ("unknown flag '%s'; a setting goes after its filter"), word);

  guint used = linseed_recipe_read_setting (parser->options->recipe, parser->words, error);
  for (guint i = 0; i < used; i++)
    g_string_append_printf (parser->label, " %s", *parser->words++);
  return used > 0;
}

gboolean
batch_word_names_recipe (const char *word)
{
  g_auto (GStrv) presets = linseed_preset_list ();

  return linseed_filter_find (word) != NULL || g_str_has_suffix (word, ".linseed")
         || g_strv_contains ((const char *const *) presets, word);
}

LinseedRecipe *
batch_recipe_named (const char *name, GError **error)
{
  return strchr (name, '/') != NULL || g_str_has_suffix (name, ".linseed")
             ? linseed_recipe_load (name, error)
             : linseed_preset_load (name, error);
}

static gboolean
take_preset (BatchOptions *options, const char *name, GError **error)
{
  LinseedRecipe *recipe = batch_recipe_named (name, error);
  if (recipe == NULL)
    return FALSE;
  linseed_recipe_free (options->recipe);
  options->recipe = recipe;
  return TRUE;
}

static void
add_to_recipe_name (BatchOptions *options, const char *word)
{
  g_autofree char *before = options->recipe_name, *name = g_path_get_basename (word);

  if (g_str_has_suffix (name, ".linseed"))
    *strrchr (name, '.') = '\0';
  options->recipe_name = before != NULL ? g_strconcat (before, "+", name, NULL) : g_strdup (name);
}

/* Moves the recipe under way, if there is one, to the sheet's. */
static void
end_cell (Parser *parser)
{
  BatchOptions *options = parser->options;

  if (!has_filter (parser))
    return;
  g_array_append_vals (options->cells,
                       &(BatchCell){ g_strdup (parser->label->str), options->recipe }, 1);
  options->recipe = linseed_recipe_new ();
  g_string_truncate (parser->label, 0);
}

static gboolean
take_plain_word (Parser *parser, gboolean after_dashes, GError **error)
{
  BatchOptions *options = parser->options;
  const char *word = *parser->words++;

  if (parser->command == NULL)
    {
      parser->command = batch_command_find (word);
      parser->wanted = parser->command->takes & (BATCH_TAKES_FILTERS | BATCH_TAKES_PRESET);
      if (parser->command->name != NULL)
        return TRUE;
    }

  BatchTakes wanted = parser->wanted;
  parser->wanted = 0;
  if (options->from->len > 0)
    {
      g_ptr_array_add (options->from, (char *) word);
      return TRUE;
    }
  if (wanted == BATCH_TAKES_FILTERS && (parser->command->takes & BATCH_TAKES_TIMING)
      && !has_filter (parser) && g_str_equal (word, "stats"))
    {
      options->statistics = TRUE;
      return TRUE;
    }
  if (wanted == 0 && !after_dashes && (parser->command->takes & BATCH_TAKES_CELLS)
      && batch_word_names_recipe (word))
    {
      end_cell (parser);
      wanted = g_str_has_suffix (word, ".linseed") ? BATCH_TAKES_PRESET : BATCH_TAKES_FILTERS;
    }
  if (wanted != 0)
    {
      add_to_recipe_name (options, word);
      g_string_append_printf (parser->label, "%s%s", has_filter (parser) ? " then " : "", word);
    }
  if (wanted == BATCH_TAKES_FILTERS)
    return linseed_recipe_append_named (options->recipe, word, error);
  if (wanted == BATCH_TAKES_PRESET)
    return take_preset (options, word, error);

  if (!after_dashes && has_filter (parser) && g_str_equal (word, "then"))
    parser->wanted = BATCH_TAKES_FILTERS;
  else if (options->inputs->len < parser->command->max_inputs)
    g_ptr_array_add (options->inputs, (char *) word);
  else if (parser->command->takes & BATCH_TAKES_CELLS)
    return batch_fail (
        error, BATCH_ERROR_USAGE,
        _ ("a sheet has one input, but neither '%s' nor '%s' is a filter or a preset"),
        (const char *) options->inputs->pdata[0], word);
  else
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("'%s' is one word too many for 'linseed %s'"),
                       word, parser->command->name);
  return TRUE;
}

static gboolean
take_words (Parser *parser, GError **error)
{
  gboolean after_dashes = FALSE;
  gboolean ok = TRUE;

  while (ok && *parser->words != NULL)
    {
      const char *word = *parser->words;
      const BatchFlag *flag = batch_flag_find (word);

      if (after_dashes || word[0] != '-' || word[1] == '\0')
        ok = take_plain_word (parser, after_dashes, error);
      else if (g_str_equal (word, "--"))
        {
          after_dashes = TRUE;
          parser->words++;
        }
      else
        ok = flag != NULL ? take_flag (parser, flag, error) : take_setting (parser, error);
    }
  return ok;
}

static gboolean
check_merge (const Parser *parser, GError **error)
{
  for (const BatchFlag *flag = batch_flags; flag->help != NULL; flag++)
    if (g_hash_table_contains (parser->given, flag)
        && (flag->group & (BATCH_TAKES_TIMING | BATCH_TAKES_DEVICE)))
      return batch_fail (error, BATCH_ERROR_USAGE, _ ("--from times nothing, so it takes no %s"),
                         flag->name);
  return !(has_filter (parser) || parser->options->statistics)
         || batch_fail (error, BATCH_ERROR_USAGE,
                        _ ("--from times nothing, so it takes no filter"));
}

static gboolean
check_whole (const Parser *parser, GError **error)
{
  const BatchOptions *options = parser->options;

  if (options->help || options->version)
    return TRUE;
  if (parser->command == NULL || (parser->wanted == BATCH_TAKES_FILTERS && options->from->len == 0))
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("a filter is missing; see 'linseed --help'"));
  if (parser->wanted == BATCH_TAKES_PRESET)
    return batch_fail (error, BATCH_ERROR_USAGE,
                       _ ("a preset or a recipe file is missing; see 'linseed run --help'"));

  for (const BatchFlag *flag = batch_flags; flag->help != NULL; flag++)
    if (g_hash_table_contains (parser->given, flag) && (flag->group & ~parser->command->takes) != 0)
      return batch_fail (error, BATCH_ERROR_USAGE,
                         _ ("%s does not go with this command; see 'linseed --help'"), flag->name);

  if ((parser->command->takes & (BATCH_TAKES_FOLDERS | BATCH_TAKES_CELLS))
      && options->inputs->len == 0 && options->files_from == NULL)
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("an input is missing: a file, a folder or -"));
  if ((parser->command->takes & BATCH_TAKES_OUTPUT) && options->output == NULL)
    return batch_fail (error, BATCH_ERROR_USAGE,
                       _ ("the output is missing: give -o and a file, a folder or -"));
  if (options->overwrite && options->skip_existing)
    return batch_fail (error, BATCH_ERROR_USAGE,
                       _ ("give either --overwrite or --skip-existing, not both"));
  if (options->resize.enlarges && options->resize.width == 0 && options->resize.percent == 0)
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("--enlarge needs a size from --resize"));
  if (options->resize.percent > 100 && !options->resize.enlarges)
    return batch_fail (error, BATCH_ERROR_USAGE,
                       _ ("--resize only shrinks, unless you add --enlarge"));
  if (options->json && options->csv)
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("give either --json or --csv, not both"));
  return options->from->len == 0 || check_merge (parser, error);
}

/* Whether the one input's result is text. */
static gboolean
makes_grid (const BatchOptions *options)
{
  const char *extension = options->extension != NULL || options->inputs->len == 0
                              ? options->extension
                              : batch_path_get_extension (options->inputs->pdata[0]);

  return batch_format_is_text_grid (batch_format_for_extension (extension));
}

static gboolean
check_file_output (const BatchOptions *options, GError **error)
{
  const char *output = options->output;

  if (options->name != NULL)
    return batch_fail (error, BATCH_ERROR_USAGE,
                       _ ("--name needs a folder for the outputs, not '%s'"), output);
  if (g_str_equal (output, "-"))
    {
      if (g_strcmp0 (options->report, "-") == 0)
        return batch_fail (error, BATCH_ERROR_USAGE,
                           _ ("the image and the report cannot both go to standard output"));
      return !isatty (STDOUT_FILENO) || makes_grid (options)
             || batch_fail (error, BATCH_ERROR_USAGE,
                            _ ("an image is not written to a terminal; redirect standard output"));
    }

  const BatchFormat *format = batch_format_for_writing (batch_path_get_extension (output), error);
  if (format == NULL)
    {
      g_prefix_error (error, "%s: ", output);
      return FALSE;
    }
  if (options->extension != NULL && batch_format_for_extension (options->extension) != format)
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("--format %s contradicts the name '%s'"),
                       options->extension, output);
  return TRUE;
}

static gboolean
check_focus (const LinseedRecipe *recipe, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);
  const LinseedFilter *filter;

  for (guint step = 0; (filter = linseed_recipe_filter_at (recipe, step)) != NULL; step++)
    if (linseed_filter_has_focus (filter))
      return TRUE;
  for (guint i = 0; (filter = linseed_filter_at (i)) != NULL; i++)
    if (linseed_filter_has_focus (filter))
      g_string_append_printf (known, "%s%s", known->len > 0 ? ", " : "",
                              linseed_filter_get_name (filter));
  return batch_fail (error, BATCH_ERROR_USAGE,
                     _ ("--focus-map needs a filter that has a focus: %s"), known->str);
}

/* In the table's order, whatever the command line's. */
static char *
list_result_flags (const Parser *parser)
{
  GString *text = g_string_new (NULL);

  for (const BatchFlag *flag = batch_flags; flag->help != NULL; flag++)
    if ((flag->group & BATCH_TAKES_RESULT_FLAGS) && g_hash_table_contains (parser->given, flag))
      g_string_append_printf (text, "%s=%s ", flag->name,
                              (const char *) g_hash_table_lookup (parser->given, flag));
  return g_string_free (text, FALSE);
}

/* Fills in what follows from the words, and checks that. */
static gboolean
complete_options (Parser *parser, GError **error)
{
  BatchOptions *options = parser->options;
  const char *output = options->output;

  if (options->help || options->version)
    return TRUE;
  if (parser->command != NULL && (parser->command->takes & BATCH_TAKES_CELLS))
    end_cell (parser);
  options->result_flags = list_result_flags (parser);
  options->writes_one_file =
      output != NULL
      && (g_str_equal (output, "-")
          || (!batch_path_is_folder (output) && batch_path_get_extension (output) != NULL));
  /* The other half is for the codecs, and for other programs. */
  if (options->memory == 0)
    options->memory = batch_memory_find_limit ("/") / 2;
  if (options->report != NULL && batch_path_is_open_as (options->report, STDOUT_FILENO))
    options->report = "-";
  return (!options->writes_one_file || check_file_output (options, error))
         && (options->focus_map == NULL || check_focus (options->recipe, error));
}

BatchOptions *
batch_options_parse (const char *const *words, const BatchCommand **command, GError **error)
{
  g_autoptr (BatchOptions) options = g_new0 (BatchOptions, 1);
  options->recipe = linseed_recipe_new ();
  options->inputs = g_ptr_array_new ();
  options->cells = batch_cells_new ();
  options->excludes = g_ptr_array_new ();
  options->devices = g_ptr_array_new ();
  options->sizes = g_array_new (FALSE, FALSE, sizeof (StudySize));
  options->blocks = g_array_new (FALSE, FALSE, sizeof (guint));
  options->from = g_ptr_array_new ();

  g_autoptr (GHashTable) given = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) label = g_string_new (NULL);
  Parser parser = { .options = options, .words = words, .label = label, .given = given };

  if (!take_words (&parser, error) || !check_whole (&parser, error)
      || !complete_options (&parser, error))
    return NULL;
  *command = parser.command;
  return g_steal_pointer (&options);
}

void
batch_options_free (BatchOptions *options)
{
  linseed_recipe_free (options->recipe);
  g_free (options->recipe_name);
  g_free (options->result_flags);
  g_ptr_array_unref (options->inputs);
  g_ptr_array_unref (options->excludes);
  g_array_unref (options->cells);
  g_ptr_array_unref (options->devices);
  g_array_unref (options->sizes);
  g_array_unref (options->blocks);
  g_ptr_array_unref (options->from);
  g_free (options);
}
