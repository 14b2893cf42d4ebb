/* One setting of a filter: its description, and its values as numbers and as text. */
#pragma once

#include "base/common.h"

typedef struct
{
  const char *name;
  const char *label;
} LsChoice;

struct LinseedSetting
{
  const char *name;
  const char *label;
  const char *help;
  LinseedSettingType kind;
  const char *fallback; /* the default, as recipe text */
  const char *leader;   /* or else the setting whose value this one has until it is set */
  gboolean whole;
  double min, max, slider_max;
  const LsChoice *choices; /* ends with an empty one; their order is stored in users' files */
};

typedef struct
{
  gboolean is_set;
  double number;
  LinseedUnit unit;
} LsValue;

gboolean ls_value_parse (LsValue *value, const LinseedSetting *setting, const char *text,
                         GError **error);
gboolean ls_value_set (LsValue *value, const LinseedSetting *setting, double number,
                       LinseedUnit unit, GError **error);
char *ls_value_to_string (LsValue value, const LinseedSetting *setting);
/* In pixels, for an image with this shorter side. */
double ls_value_resolve (LsValue value, const LinseedSetting *setting, int side);
