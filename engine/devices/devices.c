/* The list of devices. */
#include "devices/device.h"

const LinseedDevice *
linseed_device_at (guint index)
{
  return index == 0 ? ls_serial_device () : index == 1 ? ls_cpu_device () : NULL;
}

const LinseedDevice *
ls_device_find (const char *name, GError **error)
{
  const LinseedDevice *device;

  for (guint i = 0; (device = linseed_device_at (i)) != NULL; i++)
    if (g_str_equal (device->name, name))
      return device;
  ls_fail (error, g_str_has_prefix (name, "cuda") ? LINSEED_ERROR_DEVICE : LINSEED_ERROR_USAGE,
           _("there is no device \"%s\""), name);
  return NULL;
}

const char *
linseed_device_get_name (const LinseedDevice *device)
{
  return device->name;
}

const char *
linseed_device_get_description (const LinseedDevice *device)
{
  return device->description;
}

const char *
linseed_device_get_problem (const LinseedDevice *device)
{
  return device->problem;
}
