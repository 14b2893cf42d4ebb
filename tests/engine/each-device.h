/* Runs tests on the device that LINSEED_TEST_DEVICE names, or else on the host's two. */
#pragma once

#include <linseed.h>

typedef struct
{
  const char *name;
  GTestDataFunc run; /* is given the engine */
} DeviceTest;

static inline int
run_on_each_device (const char *area, const DeviceTest *tests, guint count)
{
  const char *gpu = g_getenv ("LINSEED_TEST_DEVICE");
  const char *devices[] = { gpu != NULL ? gpu : "serial", gpu != NULL ? NULL : "cpu", NULL };
  g_autoptr (GPtrArray) engines =
      g_ptr_array_new_with_free_func ((GDestroyNotify) linseed_engine_unref);

  for (guint d = 0; devices[d] != NULL; d++)
    {
      g_ptr_array_add (engines, linseed_engine_new (devices[d], NULL));
      g_assert_nonnull (engines->pdata[d]);
      for (guint i = 0; i < count; i++)
        {
          g_autofree char *path = g_strdup_printf ("/%s/%s/%s", area, devices[d], tests[i].name);

          g_test_add_data_func (path, engines->pdata[d], tests[i].run);
        }
    }
  return g_test_run ();
}
