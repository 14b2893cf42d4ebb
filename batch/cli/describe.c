#include "cli/describe.h"

#include "report/text.h"

enum
{
  TERM_COLUMNS = 22,
  TEXT_COLUMNS = 74,
};

/* Chinese and Japanese have no spaces, and break before any letter but not before punctuation. */
static gboolean
may_break_before (gunichar c)
{
  return c == ' ' || (g_unichar_iswide (c) && g_unichar_type (c) == G_UNICODE_OTHER_LETTER);
}

static const char *
find_line_end (const char *text)
{
  const char *limit = text + text_fit (text, TEXT_COLUMNS - 1);
  const char *end = NULL, *p = text;

  for (; *p != '\0'; p = g_utf8_next_char (p))
    {
      if (p > text && may_break_before (g_utf8_get_char (p)))
        end = p;
      if (p >= limit && end != NULL)
        return end;
    }
  return p;
}

void
batch_describe_row (const char *term, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (term, -1);
  int padding = TERM_COLUMNS - text_count_columns (valid);

  if (padding < 0)
    batch_print ("  %s", term);
  while (*text != '\0')
    {
      const char *end = find_line_end (text);

      batch_print ("  %s%*s  %.*s", padding < 0 ? "" : term, padding < 0 ? TERM_COLUMNS : padding,
                   "", (int) (end - text), text);
      text = end + strspn (end, " ");
      padding = -1;
    }
}

char *
batch_flag_get_term (const BatchFlag *flag)
{
  GString *term = g_string_new (flag->name);

  if (flag->letter != NULL)
    g_string_printf (term, "%s, %s", flag->letter, flag->name);
  if (flag->value != NULL)
    g_string_append_printf (term, " %s", _ (flag->value));
  return g_string_free (term, FALSE);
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
      /* TRANSLATORS: a range of numbers. */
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

char *
batch_setting_get_term (const LinseedSetting *setting)
{
  static const char *const value_names[] = {
    [LINSEED_SETTING_CHOICE] = N_ ("NAME"),
    [LINSEED_SETTING_NUMBER] = "N",
    [LINSEED_SETTING_SIZE] = N_ ("SIZE"),
  };
  const char *value = value_names[linseed_setting_get_kind (setting)];

  if (value == NULL)
    return g_strconcat ("--", linseed_setting_get_name (setting), NULL);
  return g_strconcat ("--", linseed_setting_get_name (setting), " ", _ (value), NULL);
}

char *
batch_setting_get_details (const LinseedSetting *setting)
{
  const char *leader = linseed_setting_get_leader (setting);
  g_autofree char *values = describe_values (setting);

  if (leader != NULL)
    /* TRANSLATORS: the values that a setting takes, and the setting that it follows. */
    return g_strdup_printf (_ ("(%s; default: as --%s)"), values, leader);
  /* TRANSLATORS: the values that a setting takes, and one of them. */
  return g_strdup_printf (_ ("(%s; default: %s)"), values, linseed_setting_get_default (setting));
}

void
batch_describe_filter (const LinseedFilter *filter)
{
  const LinseedSetting *setting;

  batch_print ("%s: %s", linseed_filter_get_name (filter), linseed_filter_get_help (filter));
  for (guint i = 0; (setting = linseed_filter_setting_at (filter, i)) != NULL; i++)
    {
      g_autofree char *term = batch_setting_get_term (setting);
      g_autofree char *details = batch_setting_get_details (setting);

      batch_describe_row (term, linseed_setting_get_help (setting));
      batch_describe_row ("", details);
    }
}
