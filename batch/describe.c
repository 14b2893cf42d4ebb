#include "describe.h"

enum
{
  TERM_COLUMNS = 22,
  TEXT_COLUMNS = 74,
};

void
batch_describe_row (const char *term, const char *text)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  g_autoptr (GString) line = g_string_new (NULL);

  if (g_utf8_strlen (term, -1) > TERM_COLUMNS)
    {
      batch_print ("  %s", term);
      term = "";
    }
  for (char **word = words; *word != NULL; word++)
    {
      g_string_append_printf (line, " %s", *word);
      if (word[1] == NULL
          || g_utf8_strlen (line->str, -1) + g_utf8_strlen (word[1], -1) >= TEXT_COLUMNS)
        {
          batch_print ("  %s%*s %s", term, TERM_COLUMNS - (int) g_utf8_strlen (term, -1), "",
                       line->str);
          g_string_truncate (line, 0);
          term = "";
        }
    }
}

static char *
describe_values (const LinseedSetting *setting)
{
  char low[G_ASCII_DTOSTR_BUF_SIZE], high[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd (low, sizeof low, "%.10g", linseed_setting_get_minimum (setting));
  g_ascii_formatd (high, sizeof high, "%.10g", linseed_setting_get_maximum (setting));

  switch (linseed_setting_get_kind (setting))
    {
    case LINSEED_SETTING_SWITCH:
      return g_strdup_printf (_ ("--no-%s turns it off"), linseed_setting_get_name (setting));
    case LINSEED_SETTING_NUMBER:
      return g_strdup_printf (_ ("%s to %s"), low, high);
    case LINSEED_SETTING_SIZE:
      return g_strdup_printf (_ ("%s to %s pixels, or a percentage of the shorter side"), low,
                              high);
    case LINSEED_SETTING_CHOICE:
      break;
    }

  GString *choices = g_string_new (NULL);
  const char *choice;
  for (guint i = 0; (choice = linseed_setting_choice_name_at (setting, i)) != NULL; i++)
    g_string_append_printf (choices, "%s%s", i > 0 ? ", " : "", choice);
  return g_string_free (choices, FALSE);
}

static void
describe_setting (const LinseedSetting *setting)
{
  static const char *const value_names[] = {
    [LINSEED_SETTING_CHOICE] = N_ ("NAME"),
    [LINSEED_SETTING_NUMBER] = "N",
    [LINSEED_SETTING_SIZE] = N_ ("SIZE"),
  };
  const char *value = value_names[linseed_setting_get_kind (setting)];
  const char *leader = linseed_setting_get_leader (setting);
  g_autofree char *term = g_strconcat ("--", linseed_setting_get_name (setting),
                                       value != NULL ? " " : NULL, _ (value), NULL);
  g_autofree char *values = describe_values (setting);
  g_autofree char *details = leader != NULL
                                 ? g_strdup_printf (_ ("(%s; default: as --%s)"), values, leader)
                                 : g_strdup_printf (_ ("(%s; default: %s)"), values,
                                                    linseed_setting_get_default (setting));

  batch_describe_row (term, linseed_setting_get_help (setting));
  batch_describe_row ("", details);
}

void
batch_describe_filter (const LinseedFilter *filter)
{
  const LinseedSetting *setting;

  batch_print ("%s: %s", linseed_filter_get_name (filter), linseed_filter_get_help (filter));
  for (guint i = 0; (setting = linseed_filter_setting_at (filter, i)) != NULL; i++)
    describe_setting (setting);
}
