#include "plugin/host/nearest-filter.h"

typedef struct
{
  const char *property, *setting;
} PropertyMapping;

typedef struct
{
  const char *filter, *operation;
  PropertyMapping links[5]; /* ends with an empty one */
} NearestFilter;

static const NearestFilter nearest_filters[] = {
  { "oil-paint", "gegl:oilify", { { "mask-radius", "radius" }, { "intensities", "levels" } } },
  { "oilify",
    "gegl:oilify",
    { { "mask-radius", "radius" }, { "intensities", "levels" }, { "exponent", "exponent" } } },
  { "gaussian-blur",
    "gegl:gaussian-blur",
    { { "std-dev-x", "sigma" }, { "std-dev-y", "sigma-y" } } },
  { "sobel", "gegl:edge-sobel" },
  { "box-blur", "gegl:box-blur", { { "radius", "radius" } } },
  { "distance",
    "gegl:distance-transform",
    { { "metric", "metric" }, { "threshold-lo", "threshold" } } },
  { "noise",
    "gegl:noise-rgb",
    { { "red", "amount" }, { "green", "amount" }, { "blue", "amount" } } },
  { "median", "gegl:median-blur", { { "radius", "radius" } } },
  { "surface-blur", "gegl:gaussian-blur-selective", { { "blur-radius", "radius" } } },
  { "sharpen", "gegl:unsharp-mask", { { "std-dev", "sigma" }, { "scale", "amount" } } },
  { "pencil-sketch", "gegl:photocopy" },
  { "line-art", "gegl:difference-of-gaussians" },
};

static const NearestFilter *
find_nearest (const LinseedRecipe *recipe, guint step)
{
  const LinseedFilter *filter = linseed_recipe_filter_at (recipe, step);

  for (gsize i = 0; filter != NULL && i < G_N_ELEMENTS (nearest_filters); i++)
    if (g_str_equal (nearest_filters[i].filter, linseed_filter_get_name (filter)))
      return &nearest_filters[i];
  return NULL;
}

const char *
nearest_filter_operation (const LinseedRecipe *recipe, guint step)
{
  const NearestFilter *nearest = find_nearest (recipe, step);

  return nearest != NULL ? nearest->operation : NULL;
}

char *
nearest_filter_names (const LinseedRecipe *recipe)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint step = 0; linseed_recipe_filter_at (recipe, step) != NULL; step++)
    {
      if (nearest_filter_operation (recipe, step) == NULL)
        return NULL;
      g_string_append_printf (name, "%s%s", step > 0 ? " + " : "",
                              nearest_filter_operation (recipe, step));
    }
  return g_strdup (name->str);
}

/* A choice goes by its name, to GEGL as an enumeration's nick and to GIMP 3 as text. One that the
 * operation lacks leaves its default. */
static void
set_property (GObject *operation, GParamSpec *property, double number, const char *choice)
{
  g_auto (GValue) given = G_VALUE_INIT;
  g_auto (GValue) value = G_VALUE_INIT;

  g_param_value_set_default (property, g_value_init (&value, property->value_type));
  if (G_IS_PARAM_SPEC_ENUM (property))
    {
      const GEnumValue *named =
          g_enum_get_value_by_nick (G_PARAM_SPEC_ENUM (property)->enum_class, choice);

      if (named != NULL)
        g_value_set_enum (&value, named->value);
    }
  else if (G_VALUE_HOLDS_STRING (&value))
    g_value_set_string (&value, choice);
  else
    {
      g_value_set_double (g_value_init (&given, G_TYPE_DOUBLE), number);
      g_value_transform (&given, &value);
    }
  g_param_value_validate (property, &value);
  g_object_set_property (operation, property->name, &value);
}

void
nearest_filter_configure (GObject *operation, const LinseedRecipe *recipe, guint step)
{
  const NearestFilter *nearest = find_nearest (recipe, step);

  g_return_if_fail (nearest != NULL);

  for (const PropertyMapping *link = nearest->links; link->property != NULL; link++)
    {
      const LinseedSetting *setting =
          linseed_filter_find_setting (linseed_recipe_filter_at (recipe, step), link->setting);
      double number = linseed_recipe_get_number (recipe, step, link->setting, NULL);

      set_property (operation,
                    g_object_class_find_property (G_OBJECT_GET_CLASS (operation), link->property),
                    number,
                    linseed_setting_get_kind (setting) == LINSEED_SETTING_CHOICE
                        ? linseed_setting_choice_name_at (setting, (guint) number)
                        : "");
    }
}
