#include "report/json.h"

#include <linseed.h>

JsonObject *
report_json_new (void)
{
  JsonObject *object = json_object_new ();
  json_object_set_int_member (object, "format", REPORT_FORMAT);
  json_object_set_string_member (object, "version", linseed_version ());
  return object;
}

char *
report_json_to_string (JsonObject *object, gboolean pretty)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), object);
  g_autofree char *text = json_to_string (node, pretty);

  /* json-glib 1.6 writes 1e-08 as 1e-08.0, and leaves one control character raw. Neither is JSON.
   */
  g_autoptr (GRegex) stray_point = g_regex_new (
      "\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*FAIL)|e[-+]\\d+\\K\\.0", G_REGEX_RAW, 0, NULL);
  g_autofree char *numbers_mended = g_regex_replace_literal (stray_point, text, -1, 0, "", 0, NULL);
  GString *mended = g_string_new (numbers_mended);

  g_string_replace (mended, "\x1f", "\\u001f", 0);
  return g_string_free (mended, FALSE);
}

JsonArray *
report_json_add_array (JsonObject *parent, const char *key)
{
  JsonArray *array = json_array_new ();
  json_object_set_array_member (parent, key, array);
  return array;
}

JsonObject *
report_json_add_object (JsonArray *parent)
{
  JsonObject *object = json_object_new ();
  json_array_add_object_element (parent, object);
  return object;
}
