#include "plugin/gegl/properties.h"

#include "plugin/common/arguments.h"

#include <gegl-plugin.h>

#define FLAGS (G_PARAM_READWRITE | G_PARAM_CONSTRUCT | GEGL_PARAM_PAD_INPUT)

static GType
register_choices (const Argument *argument, const char *owner)
{
  GArray *values = g_array_new (TRUE, TRUE, sizeof (GEnumValue));
  const char *name;

  /* GIMP shows a value's name and gives its nickname to scripts. */
  for (guint i = 0; (name = argument_choice_name_at (argument, i)) != NULL; i++)
    {
      GEnumValue value = { (int) i, argument_choice_label_at (argument, i), name };
      g_array_append_val (values, value);
    }

  g_autofree char *type_name = g_strjoin ("_", owner, argument->name, NULL);
  return g_enum_register_static (type_name, (GEnumValue *) g_array_free (values, FALSE));
}

static GParamSpec *
real_property_new (const Argument *argument, const char *label)
{
  double slider_maximum = linseed_setting_get_slider_maximum (argument->setting);
  GParamSpec *property = gegl_param_spec_double (
      argument->name, label, argument->help, argument->minimum, argument->maximum,
      argument->fallback, argument->minimum, slider_maximum, slider_maximum > 1 ? 2 : 1, FLAGS);

  gegl_param_spec_double_set_steps (GEGL_PARAM_SPEC_DOUBLE (property),
                                    slider_maximum > 1 ? 0.1 : 0.01, slider_maximum > 1 ? 1 : 0.1);
  gegl_param_spec_double_set_digits (GEGL_PARAM_SPEC_DOUBLE (property), slider_maximum > 1 ? 2 : 3);
  return property;
}

GParamSpec *
property_new (const Argument *argument, const char *owner)
{
  g_autofree char *label = label_plain (argument->label);

  switch (argument->type)
    {
    case ARGUMENT_SWITCH:
      return g_param_spec_boolean (argument->name, label, argument->help, argument->fallback != 0,
                                   FLAGS);
    case ARGUMENT_CHOICE:
      return gegl_param_spec_enum (argument->name, label, argument->help,
                                   register_choices (argument, owner), (int) argument->fallback,
                                   FLAGS);
    case ARGUMENT_INTEGER:
      return gegl_param_spec_int (
          argument->name, label, argument->help, (int) argument->minimum, (int) argument->maximum,
          (int) argument->fallback, (int) argument->minimum,
          (int) linseed_setting_get_slider_maximum (argument->setting), 1, FLAGS);
    default:
      return real_property_new (argument, label);
    }
}

double
property_read (const Argument *argument, const GValue *value)
{
  switch (argument->type)
    {
    case ARGUMENT_SWITCH:
      return g_value_get_boolean (value);
    case ARGUMENT_CHOICE:
      return g_value_get_enum (value);
    case ARGUMENT_INTEGER:
      return g_value_get_int (value);
    default:
      return g_value_get_double (value);
    }
}

void
property_write (const Argument *argument, double number, GValue *value)
{
  switch (argument->type)
    {
    case ARGUMENT_SWITCH:
      g_value_set_boolean (value, number != 0);
      break;
    case ARGUMENT_CHOICE:
      g_value_set_enum (value, (int) number);
      break;
    case ARGUMENT_INTEGER:
      g_value_set_int (value, (int) number);
      break;
    case ARGUMENT_REAL:
      g_value_set_double (value, number);
      break;
    }
}
