/* linseed filters */
#include "cli/commands.h"
#include "cli/describe.h"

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
