#pragma once

#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

/* The caller closes it. */
static inline int
make_file (const guint8 *data, gsize size)
{
  int fd = memfd_create ("input", 0);

  g_assert_true (write (fd, data, size) == (gssize) size);
  return fd;
}
