#include "devices/opencl/probe.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE 60 /* seconds */

static void
leave (void)
{
  _exit (1);
}

/* However it ends, the program's own crash and exit handlers stay out of it. Survival is a last
 * byte of zero, since the program may collect its children's statuses itself. */
static G_NORETURN void
be_canary (void (*function) (void), int output)
{
  static const int fatal[] = { SIGABRT, SIGALRM, SIGBUS,  SIGFPE,  SIGHUP, SIGILL,
                               SIGINT,  SIGQUIT, SIGSEGV, SIGTERM, SIGTRAP };
  sigset_t none;

  for (guint i = 0; i < G_N_ELEMENTS (fatal); i++)
    signal (fatal[i], _exit);
  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);
  atexit (leave);
  dup2 (output, STDOUT_FILENO);
  dup2 (output, STDERR_FILENO);
  alarm (PATIENCE);
  function ();
  _exit (write (output, "", 1) != 1);
}

static char *
read_last_words (int output)
{
  char tail[256] = "";
  off_t size = lseek (output, 0, SEEK_END);
  gssize length = pread (output, tail, sizeof tail - 1, MAX (0, size - (off_t) sizeof tail + 1));

  if (length > 0 && tail[length - 1] == '\0')
    return NULL;

  const char *newline = strrchr (g_strchomp (tail), '\n');

  return g_utf8_make_valid (newline != NULL ? newline + 1 : tail, -1);
}

char *
ls_send_canary (void (*function) (void))
{
  int output = memfd_create ("canary", MFD_CLOEXEC);

  if (output < 0)
    return NULL;

  pid_t canary = fork ();

  if (canary == 0)
    be_canary (function, output);
  while (canary > 0 && waitpid (canary, NULL, 0) < 0 && errno == EINTR)
    continue;

  char *last_words = canary > 0 ? read_last_words (output) : NULL;

  close (output);
  return last_words;
}
