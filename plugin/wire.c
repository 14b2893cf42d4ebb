/* Pixels cross in tiles of 128 x 128, and for each the two processes take turns. On an idle machine
 * each has a core of its own, which falls asleep while the other works, and waking it takes about
 * as long as the work. */
#include "wire.h"

#include <errno.h>
#include <glib.h>
#include <poll.h>
#include <unistd.h>

/* GIMP answers for a tile within this time, unless it is waiting for a core. */
#define PATIENCE_MICROSECONDS 200
#define MAX_WAITS_ASLEEP 256

/* libgimpbase 2 and 3 export this, but install no header for it. */
void gimp_wire_set_reader (gboolean (*read) (GIOChannel *, guint8 *, gulong, gpointer));

/* On a busy machine this only keeps GIMP from the core. So each failure doubles the number of
 * waits that are spent asleep before the next try. libgimp lets one thread at a time come here. */
static void
watch (int descriptor)
{
  static guint penalty, asleep;
  struct pollfd pipe = { descriptor, POLLIN };

  if (poll (&pipe, 1, 0) != 0)
    return;
  if (asleep > 0)
    {
      asleep--;
      return;
    }

  gint64 end = g_get_monotonic_time () + PATIENCE_MICROSECONDS;
  gboolean answered = FALSE;
  while (!answered && g_get_monotonic_time () < end)
    answered = poll (&pipe, 1, 0) != 0;

  asleep = answered ? 0 : penalty;
  penalty = answered ? penalty / 2 : MIN (2 * penalty + 1, MAX_WAITS_ASLEEP);
}

static gboolean
read_bytes (GIOChannel *channel, guint8 *bytes, gulong count, gpointer unused)
{
  int descriptor = g_io_channel_unix_get_fd (channel);

  for (gulong done = 0; done < count;)
    {
      watch (descriptor);
      gssize more = read (descriptor, bytes + done, count - done);
      if (more > 0)
        done += more;
      else if (more == 0 || errno != EINTR)
        return FALSE;
    }
  return TRUE;
}

void
wire_stay_awake (void)
{
  gimp_wire_set_reader (read_bytes);
}
