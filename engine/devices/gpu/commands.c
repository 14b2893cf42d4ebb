#include "devices/gpu/commands.h"

/* How long a launch should take: far under a display's watchdog, far over its own overhead. */
#define LAUNCH_MILLISECONDS 15.0
/* Until one has been timed: what the slowest multiprocessors do in about that time. */
#define FIRST_BUDGET_PER_MULTIPROCESSOR 4e7

void
ls_commands_init (LsCommands *commands, LsGpu *gpu, const LsLimits *job)
{
  *commands = (LsCommands){ gpu, job->threads, job->block,
                            .launch_budget =
                                FIRST_BUDGET_PER_MULTIPROCESSOR * gpu->limits.multiprocessors };
}

static gboolean
check (LsCommands *commands, gboolean succeeded)
{
  commands->broken |= !succeeded;
  return succeeded;
}

static LsCommand
command_at (LsQueue queue, guint64 number)
{
  return (LsCommand){ queue, number % LS_SLOTS };
}

static gboolean
wait_for_oldest (LsCommands *commands, LsQueue queue, GError **error)
{
  LsCommand command = command_at (queue, commands->done[queue]);
  const LsPending *pending = &commands->pending[queue][command.slot];
  double milliseconds = 0;

  if (!check (commands,
              commands->gpu->device.api->wait (commands->queues, command, &milliseconds, error)))
    return FALSE;
  commands->done[queue]++;
  commands->milliseconds[queue] += milliseconds;

  if (pending->staged.pixels != NULL)
    ls_copy_rows (pending->destination, pending->staged, pending->row_size, pending->rows,
                  commands->threads);
  /* A small launch says little about a large one, unless even it took too long. */
  if (pending->cost > commands->launch_budget / 2
      || (pending->cost > 0 && milliseconds > LAUNCH_MILLISECONDS))
    commands->launch_budget =
        pending->cost * MIN (LAUNCH_MILLISECONDS / MAX (milliseconds, 1e-3), 4);
  return TRUE;
}

gboolean
ls_commands_wait (LsCommands *commands, LsQueue queue, guint max_pending, GError **error)
{
  while (commands->issued[queue] - commands->done[queue] > max_pending)
    if (!wait_for_oldest (commands, queue, error))
      return FALSE;
  return TRUE;
}

static gboolean
take_queues (LsCommands *commands, GError **error)
{
  return commands->queues != NULL
         || (commands->queues = ls_gpu_take_queues (commands->gpu, error)) != NULL;
}

static gboolean
check_block (const LsLaunch *launch, LsGpuLimits limits, GError **error)
{
  if (limits.block > limits.threads)
    return ls_fail (error, LINSEED_ERROR_USAGE,
                    _ ("the kernel takes at most %d threads in a block on this device"),
                    limits.threads);
  if (launch->shared > limits.shared)
    return ls_fail (error, LINSEED_ERROR_USAGE,
                    _ ("the block needs more shared memory than the device has"));
  return (launch->threads == limits.block && launch->tile_width > 0 && launch->tile_height > 0)
         || ls_fail (error, LINSEED_ERROR_USAGE,
                     _ ("the kernel cannot lay out its work in blocks of this size"));
}

gboolean
ls_commands_shape (LsCommands *commands, const LsGpuRoutine *routine, const LsWork *work,
                   LsRect rect, LsLaunch *launch, GError **error)
{
  LsGpuLimits limits = commands->gpu->limits;
  int most = 0;

  *launch = routine->shape (work, rect, limits);
  if (!take_queues (commands, error)
      || !check (commands,
                 commands->gpu->device.api->count_threads (
                     commands->queues, &(LsCall){ routine->program, launch->entry }, &most, error)))
    return FALSE;

  /* A kernel that needs many registers can be held to less than its device. */
  if (commands->block > 0)
    {
      limits.threads = MIN (limits.threads, most);
      limits.block = commands->block;
      if (limits.block <= limits.threads)
        *launch = routine->shape (work, rect, limits);
      return check_block (launch, limits, error);
    }
  if (launch->threads > most && most >= LS_MIN_THREADS)
    {
      limits.threads = most / LS_MIN_THREADS * LS_MIN_THREADS;
      *launch = routine->shape (work, rect, limits);
    }
  g_assert (launch->tile_width > 0 && launch->shared <= limits.shared);
  return launch->threads <= most
         || ls_fail (error, LINSEED_ERROR_DEVICE,
                     _ ("the kernel takes at most %d threads in a block on this device"), most);
}

static gboolean
begin_command (LsCommands *commands, LsQueue queue, LsPending pending, LsCommand *command,
               GError **error)
{
  if (!take_queues (commands, error) || !ls_commands_wait (commands, queue, LS_SLOTS - 1, error))
    return FALSE;
  *command = command_at (queue, commands->issued[queue]++);
  commands->pending[queue][command->slot] = pending;
  return TRUE;
}

gboolean
ls_commands_copy (LsCommands *commands, LsQueue queue, const LsCopy *copy, LsPending pending,
                  GError **error)
{
  LsCommand command;

  return begin_command (commands, queue, pending, &command, error)
         && check (commands,
                   commands->gpu->device.api->copy (commands->queues, command, copy, error));
}

static gboolean
is_busy (const LsCommands *commands)
{
  double cost = 0;

  /* The newest launch does not count: the device must have one to go on with. */
  for (guint64 i = commands->done[LS_KERNELS]; i + 1 < commands->issued[LS_KERNELS]; i++)
    cost += commands->pending[LS_KERNELS][i % LS_SLOTS].cost;
  return cost > commands->launch_budget / 2;
}

gboolean
ls_commands_launch (LsCommands *commands, const LsCall *call, LsPending pending, GError **error)
{
  LsCommand command;

  while (is_busy (commands))
    if (!wait_for_oldest (commands, LS_KERNELS, error))
      return FALSE;
  return begin_command (commands, LS_KERNELS, pending, &command, error)
         && check (commands,
                   commands->gpu->device.api->launch (commands->queues, command, call, error));
}

/* Makes the queue await the first count commands of the other. */
static gboolean
await (LsCommands *commands, LsQueue queue, LsQueue other, guint64 count, GError **error)
{
  if (count <= commands->done[other] || count <= commands->ordered[queue][other])
    return TRUE;
  commands->ordered[queue][other] = count;
  return check (commands, commands->gpu->device.api->await (commands->queues, queue,
                                                            command_at (other, count - 1), error));
}

gboolean
ls_commands_follow (LsCommands *commands, LsQueue queue, LsQueue other, GError **error)
{
  return await (commands, queue, other, commands->issued[other], error);
}

gboolean
ls_commands_follow_readers (LsCommands *commands, LsQueue queue, LsQueue other, int row,
                            GError **error)
{
  guint64 count = commands->issued[other];

  if (!commands->gpu->device.api->shares_buffers)
    row = G_MAXINT;
  while (count > commands->done[other]
         && commands->pending[other][(count - 1) % LS_SLOTS].first_row >= row)
    count--;
  return await (commands, queue, other, count, error);
}

gboolean
ls_commands_finish (LsCommands *commands, GError **error)
{
  gboolean finished = TRUE;

  /* Downloads first: each is copied out while the later ones are still under way. */
  for (int queue = LS_DOWNLOADS; queue >= 0 && !commands->broken; queue--)
    finished = ls_commands_wait (commands, queue, 0, error);

  if (commands->broken)
    commands->gpu->device.api->free_queues (commands->queues);
  else if (commands->queues != NULL)
    ls_gpu_give_queues (commands->gpu, commands->queues);
  commands->queues = NULL;
  commands->broken = FALSE;
  memcpy (commands->done, commands->issued, sizeof commands->done);
  return finished;
}
