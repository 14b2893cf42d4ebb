/* Building and printing JSON. */
#pragma once

#include <json-glib/json-glib.h>

/* Raised only by a change that older readers would misread; new keys need none. */
#define REPORT_FORMAT 1

/* An outermost object, which starts with the format's number and Linseed's version. */
JsonObject *report_json_new (void);
char *report_json_to_string (JsonObject *object, gboolean pretty);
/* Add a new member or element, which the parent owns. */
JsonArray *report_json_add_array (JsonObject *parent, const char *key);
JsonObject *report_json_add_object (JsonArray *parent);
