#include "config.h"

#include "plugin/procedures/script-text.h"

#include <glib/gi18n-lib.h>

static char **
refuse (const GError *problem, GError **error)
{
  g_set_error_literal (error, LINSEED_ERROR, LINSEED_ERROR_USAGE, problem->message);
  return NULL;
}

/* The words of the text, less these flags. The first stands for a program's name, as GOption wants.
 */
static char **
split (const char *text, const GOptionEntry *entries, GError **error)
{
  g_autoptr (GStrvBuilder) line = g_strv_builder_new ();
  g_auto (GStrv) typed = NULL;
  g_autoptr (GError) problem = NULL;

  g_strv_builder_add (line, "linseed");
  if (g_shell_parse_argv (text != NULL ? text : "", NULL, &typed, &problem))
    g_strv_builder_addv (line, (const char **) typed);
  else if (!g_error_matches (problem, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
    return refuse (problem, error);
  g_clear_error (&problem);

  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_option_context_add_main_entries (context, entries, NULL);
  g_option_context_set_help_enabled (context, FALSE);
  g_option_context_set_ignore_unknown_options (context, TRUE);

  g_auto (GStrv) words = g_strv_builder_end (line);
  return g_option_context_parse_strv (context, &words, &problem) ? g_steal_pointer (&words)
                                                                 : refuse (problem, error);
}

LinseedRecipe *
script_text_read_recipe (const char *text, const GOptionEntry *flags, GError **error)
{
  g_auto (GStrv) words = split (text, flags, error);
  if (words == NULL)
    return NULL;

  g_autoptr (GString) rest = g_string_new (NULL);
  for (char **word = words + 1; *word != NULL; word++)
    {
      g_autofree char *quoted = g_shell_quote (*word);
      g_string_append_printf (rest, "%s ", quoted);
    }
  return linseed_recipe_parse (rest->str, error);
}

gboolean
script_text_read_options (const char *text, LinseedRecipe *recipe, const GOptionEntry *flags,
                          GError **error)
{
  g_auto (GStrv) words = split (text, flags, error);
  if (words == NULL)
    return FALSE;

  for (char **word = words + 1; *word != NULL;)
    {
      guint used = linseed_recipe_read_setting (recipe, (const char *const *) word, error);
      if (used == 0)
        return FALSE;
      word += used;
    }
  return TRUE;
}

gboolean
script_text_read_device (const char *text, char **device, GError **error)
{
  const GOptionEntry flags[] = { { "device", .arg = G_OPTION_ARG_FILENAME, device }, { 0 } };
  g_auto (GStrv) words = split (text, flags, error);

  if (words != NULL && words[1] != NULL)
    g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_USAGE,
                 _ ("the options may hold only --device, not “%s”"), words[1]);
  return words != NULL && words[1] == NULL;
}
