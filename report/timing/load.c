/* Reads a report back, and refuses one whose figures cannot be what a timing gave. */
#include "config.h"

#include "report/json.h"
#include "report/text.h"
#include "report/timing/files.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define DEEPEST 16
#define LONGEST_TEXT 20000
/* Far beyond any count or time, and within what a plot's axis and a double's integers hold. */
#define LARGEST 1e15

static gboolean G_GNUC_PRINTF (2, 3) refuse (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error,
                     g_error_new_valist (G_FILE_ERROR, G_FILE_ERROR_INVAL, format, arguments));
  va_end (arguments);
  return FALSE;
}

/* NULL if the file is no text. */
static char *
decode (GBytes *file)
{
  gsize length;
  g_autofree char *text =
      linseed_text_decode (g_bytes_get_data (file, NULL), g_bytes_get_size (file), &length);

  return text != NULL && g_utf8_validate_len (text, length, NULL) ? g_steal_pointer (&text) : NULL;
}

/* json-glib would recurse without end, and take one object of several in silence. */
static gboolean
check_outline (const char *text, GError **error)
{
  const char *at = text + strspn (text, " \t\r\n");
  gboolean quoted = FALSE;
  int depth = 0;

  if (*at != '{')
    return refuse (error, _ ("not a timing report; save one with --json, or export it as JSON"));
  do
    {
      if (quoted && *at == '\\' && at[1] != '\0')
        at++;
      else if (*at == '"')
        quoted = !quoted;
      else if (!quoted)
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    }
  while (*++at != '\0' && depth > 0 && depth <= DEEPEST);

  if (depth > DEEPEST)
    return refuse (error, _ ("not a timing report; it is nested too deeply"));
  if (depth > 0)
    return refuse (error, _ ("the report ends early"));
  return at[strspn (at, " \t\r\n")] == '\0'
         || refuse (error, _ ("text follows the report; keep each report in a file of its own"));
}

/* NAN for anything else. */
static double
number_in (JsonNode *node)
{
  GType type = node != NULL && JSON_NODE_HOLDS_VALUE (node) ? json_node_get_value_type (node) : 0;

  return type == G_TYPE_INT64 || type == G_TYPE_DOUBLE ? json_node_get_double (node) : NAN;
}

static gboolean
read_field (Measurement *result, const Field *field, JsonNode *node, GError **error)
{
  double number = number_in (node);

  if (node == NULL || JSON_NODE_HOLDS_NULL (node))
    return TRUE;
  if (field->type == FIELD_TEXT)
    {
      if (!JSON_NODE_HOLDS_VALUE (node) || json_node_get_value_type (node) != G_TYPE_STRING
          || strlen (json_node_get_string (node)) > LONGEST_TEXT)
        return refuse (error, _ ("\"%s\" must be a short text"), field->key);
      FIELD_TEXT_OF (result, field) = json_node_dup_string (node);
      return TRUE;
    }
  if (field->type == FIELD_WHOLE && !(number >= 0 && number <= LARGEST && number == floor (number)))
    return refuse (error, _ ("\"%s\" must be a whole number that is not negative"), field->key);
  if (!(number == 0 || (number >= 1 / LARGEST && number <= LARGEST)))
    return refuse (error, _ ("\"%s\" must be a number of milliseconds"), field->key);
  FIELD_NUMBER_OF (result, field) = number;
  return TRUE;
}

static const char *
find_missing (const Measurement *result, gboolean timed)
{
  gboolean has_phases = result->upload >= 0 || result->kernels >= 0 || result->download >= 0;

  return result->recipe == NULL               ? "recipe"
         : result->device == NULL             ? "device"
         : result->width < 1                  ? "width"
         : result->height < 1                 ? "height"
         : result->block == 0                 ? "block"
         : timed && result->median <= 0       ? "median_ms"
         : !timed && result->problem == NULL  ? "problem"
         : has_phases && result->upload < 0   ? "upload_ms"
         : has_phases && result->kernels < 0  ? "kernel_ms"
         : has_phases && result->download < 0 ? "download_ms"
                                              : NULL;
}

/* The first reports have no kinds, and tell what is no GPU in its description alone. */
static const char *
guess_kind (const Measurement *result)
{
  if (g_str_equal (result->device, "serial") || g_str_equal (result->device, "cpu"))
    return KIND_PROCESSOR;
  return result->description != NULL && strstr (result->description, "not a GPU") != NULL
             ? KIND_EMULATED
             : KIND_GPU;
}

static gboolean
read_result (Measurement *result, JsonNode *node, JsonObject *report, gboolean timed,
             GError **error)
{
  JsonObject *object = JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;

  if (object == NULL)
    return refuse (error, _ ("it is not an object"));
  for (const Field *field = measurement_fields; field->key != NULL; field++)
    {
      /* The first reports say once, at their top, what later ones say in each result. */
      gboolean shared =
          !json_object_has_member (object, "kind") && !json_object_has_member (object, field->key);

      if (!read_field (result, field, json_object_get_member (shared ? report : object, field->key),
                       error))
        return FALSE;
    }

  const char *missing = find_missing (result, timed);

  if (missing != NULL)
    return refuse (error, _ ("\"%s\" is missing or zero"), missing);
  if (timed == (result->problem != NULL) || (!timed && result->median >= 0))
    return refuse (error, _ ("it has both a time and a problem"));
  if (result->fastest > result->median
      || (result->slowest >= 0 && result->slowest < result->median))
    return refuse (error, _ ("the median does not lie between the fastest and the slowest run"));
  if (result->kind == NULL)
    result->kind = g_strdup (guess_kind (result));
  return TRUE;
}

static gboolean
read_list (Results *results, JsonObject *report, const char *key, gboolean timed, GError **error)
{
  JsonNode *node = json_object_get_member (report, key);

  if (node == NULL && !timed)
    return TRUE;
  if (node == NULL || !JSON_NODE_HOLDS_ARRAY (node))
    return refuse (error, _ ("not a timing report; it has no list \"%s\""), key);

  JsonArray *list = json_node_get_array (node);

  if (results->all->len + json_array_get_length (list) > MAX_RESULTS)
    return refuse (error, _ ("no more than %d results can be merged"), MAX_RESULTS);
  for (guint i = 0; i < json_array_get_length (list); i++)
    {
      g_autoptr (Measurement) result = measurement_new ();

      if (!read_result (result, json_array_get_element (list, i), report, timed, error))
        {
          g_prefix_error (error, _ ("entry %u of \"%s\" is damaged: "), i + 1, key);
          return FALSE;
        }
      results_add (results, g_steal_pointer (&result));
    }
  return TRUE;
}

gboolean
results_read (Results *results, GBytes *file, GError **error)
{
  if (g_bytes_get_size (file) > MAX_REPORT_BYTES)
    return refuse (error, _ ("not a timing report; it is larger than %d MiB"),
                   MAX_REPORT_BYTES >> 20);

  g_autofree char *text = decode (file);
  g_autoptr (JsonParser) parser = json_parser_new_immutable ();
  g_autoptr (GError) failure = NULL;
  guint before = results->all->len;

  if (text == NULL)
    return refuse (error, _ ("not a timing report; it is not text in UTF-8"));
  if (*text == '\0')
    return refuse (error, _ ("the report is empty"));
  if (!check_outline (text, error))
    return FALSE;
  if (!json_parser_load_from_data (parser, text, -1, &failure))
    return refuse (error, _ ("the report is damaged: %s"), failure->message);

  JsonObject *report = json_node_get_object (json_parser_get_root (parser));
  double format = number_in (json_object_get_member (report, "format"));

  if (format > REPORT_FORMAT)
    return refuse (error, _ ("the report has format %.0f, which needs a newer Linseed"), format);
  if (format != REPORT_FORMAT)
    return refuse (error, _ ("not a timing report; its \"format\" is not %d"), REPORT_FORMAT);
  return read_list (results, report, "results", TRUE, error)
         && read_list (results, report, "untimed", FALSE, error)
         && (results->all->len > before || refuse (error, _ ("the report holds no results")));
}
