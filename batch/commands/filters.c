/* linseed filters, and the same words for --help and the man page. */
#include "commands/filters.h"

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

static void
add_setting (JsonArray *settings, const LinseedSetting *setting)
{
  static const char *const type_names[] = {
    [LINSEED_SETTING_SWITCH] = "switch",
    [LINSEED_SETTING_CHOICE] = "choice",
    [LINSEED_SETTING_NUMBER] = "number",
    [LINSEED_SETTING_SIZE] = "size",
  };
  LinseedSettingType type = linseed_setting_get_kind (setting);
  JsonObject *object = report_json_add_object (settings);

  json_object_set_string_member (object, "name", linseed_setting_get_name (setting));
  json_object_set_string_member (object, "help", linseed_setting_get_help (setting));
  json_object_set_string_member (object, "type", type_names[type]);
  json_object_set_string_member (object, "default", linseed_setting_get_default (setting));
  if (linseed_setting_get_leader (setting) != NULL)
    json_object_set_string_member (object, "follows", linseed_setting_get_leader (setting));

  if (type == LINSEED_SETTING_CHOICE)
    {
      JsonArray *choices = report_json_add_array (object, "choices");
      const char *choice;
      for (guint i = 0; (choice = linseed_setting_choice_name_at (setting, i)) != NULL; i++)
        json_array_add_string_element (choices, choice);
    }
  else if (type != LINSEED_SETTING_SWITCH)
    {
      json_object_set_double_member (object, "minimum", linseed_setting_get_minimum (setting));
      json_object_set_double_member (object, "maximum", linseed_setting_get_maximum (setting));
      json_object_set_boolean_member (object, "whole", linseed_setting_is_whole (setting));
    }
}

static void
add_filter (JsonArray *filters, const LinseedFilter *filter)
{
  JsonObject *object = report_json_add_object (filters);
  json_object_set_string_member (object, "name", linseed_filter_get_name (filter));
  json_object_set_string_member (object, "help", linseed_filter_get_help (filter));

  JsonArray *settings = report_json_add_array (object, "settings");
  const LinseedSetting *setting;
  for (guint i = 0; (setting = linseed_filter_setting_at (filter, i)) != NULL; i++)
    add_setting (settings, setting);
}

BatchExit
batch_list_filters (const BatchOptions *options)
{
  g_autoptr (JsonObject) json = report_json_new ();
  JsonArray *filters = report_json_add_array (json, "filters");
  const LinseedFilter *filter;

  for (guint i = 0; (filter = linseed_filter_at (i)) != NULL; i++)
    {
      if (options->json)
        {
          add_filter (filters, filter);
          continue;
        }
      if (i > 0)
        batch_print ("%s", "");
      batch_describe_filter (filter);
    }
  if (options->json)
    batch_json_print (json);
  return BATCH_EXIT_DONE;
}
