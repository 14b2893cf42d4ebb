#include "devices/gpu/commands.h"

/* How long a launch should take: far under a display's watchdog, far over its own overhead. */
#define LAUNCH_MILLISECONDS 15.0
/* Until one has been timed: what the slowest multiprocessors do in about that time. */
#define FIRST_ALLOWANCE_PER_UNIT 4e7

void
ls_steps_init (LsSteps *steps, LsGpu *gpu, const LsLimits *limits)
{
  *steps = (LsSteps){ gpu, limits->threads, limits->block,
                      .allowance = FIRST_ALLOWANCE_PER_UNIT * gpu->room.units };
}

static gboolean
check (LsSteps *steps, gboolean succeeded)
{
  steps->broken |= !succeeded;
  return succeeded;
}

static LsStep
step_at (LsQueue queue, guint64 number)
{
  return (LsStep){ queue, number % LS_SLOTS };
}

static gboolean
wait_for_oldest (LsSteps *steps, LsQueue queue, GError **error)
{
  LsStep step = step_at (queue, steps->done[queue]);
  const LsPending *pending = &steps->pending[queue][step.slot];
  double milliseconds = 0;

  if (!check (steps, steps->gpu->device.api->wait (steps->queues, step, &milliseconds, error)))
    return FALSE;
  steps->done[queue]++;
  steps->milliseconds[queue] += milliseconds;

  if (pending->staged.pixels != NULL)
    ls_copy_rows (pending->destination, pending->staged, pending->row_size, pending->rows,
                  steps->threads);
  /* A small launch says little about a large one, unless even it took too long. */
  if (pending->cost > steps->allowance / 2
      || (pending->cost > 0 && milliseconds > LAUNCH_MILLISECONDS))
    steps->allowance = pending->cost * MIN (LAUNCH_MILLISECONDS / MAX (milliseconds, 1e-3), 4);
  return TRUE;
}

gboolean
ls_steps_wait (LsSteps *steps, LsQueue queue, guint most_pending, GError **error)
{
  while (steps->issued[queue] - steps->done[queue] > most_pending)
    if (!wait_for_oldest (steps, queue, error))
      return FALSE;
  return TRUE;
}

static gboolean
take_queues (LsSteps *steps, GError **error)
{
  return steps->queues != NULL || (steps->queues = ls_gpu_take_queues (steps->gpu, error)) != NULL;
}

static gboolean
check_block (const LsLaunch *launch, LsRoom room, GError **error)
{
  if (room.block > room.threads)
    return ls_fail (error, LINSEED_ERROR_USAGE,
                    _ ("the kernel takes at most %d threads in a block on this device"),
                    room.threads);
  if (launch->shared > room.shared)
    return ls_fail (error, LINSEED_ERROR_USAGE,
                    _ ("the block needs more shared memory than the device has"));
  return (launch->threads == room.block && launch->tile_width > 0 && launch->tile_height > 0)
         || ls_fail (error, LINSEED_ERROR_USAGE,
                     _ ("the kernel cannot lay out its work in blocks of this size"));
}

gboolean
ls_steps_shape (LsSteps *steps, const LsGpuRoutine *routine, const LsWork *work, LsRect rect,
                LsLaunch *launch, GError **error)
{
  LsRoom room = steps->gpu->room;
  int most = 0;

  *launch = routine->shape (work, rect, room);
  if (!take_queues (steps, error)
      || !check (steps,
                 steps->gpu->device.api->count_threads (
                     steps->queues, &(LsCall){ routine->program, launch->entry }, &most, error)))
    return FALSE;

  /* A kernel that needs many registers can be held to less than its device. */
  if (steps->block > 0)
    {
      room.threads = MIN (room.threads, most);
      room.block = steps->block;
      if (room.block <= room.threads)
        *launch = routine->shape (work, rect, room);
      return check_block (launch, room, error);
    }
  if (launch->threads > most && most >= LS_LEAST_THREADS)
    {
      room.threads = most / LS_LEAST_THREADS * LS_LEAST_THREADS;
      *launch = routine->shape (work, rect, room);
    }
  g_assert (launch->tile_width > 0 && launch->shared <= room.shared);
  return launch->threads <= most
         || ls_fail (error, LINSEED_ERROR_DEVICE,
                     _ ("the kernel takes at most %d threads in a block on this device"), most);
}

static gboolean
begin_step (LsSteps *steps, LsQueue queue, LsPending pending, LsStep *step, GError **error)
{
  if (!take_queues (steps, error) || !ls_steps_wait (steps, queue, LS_SLOTS - 1, error))
    return FALSE;
  *step = step_at (queue, steps->issued[queue]++);
  steps->pending[queue][step->slot] = pending;
  return TRUE;
}

gboolean
ls_steps_copy (LsSteps *steps, LsQueue queue, const LsCopy *copy, LsPending pending, GError **error)
{
  LsStep step;

  return begin_step (steps, queue, pending, &step, error)
         && check (steps, steps->gpu->device.api->copy (steps->queues, step, copy, error));
}

static gboolean
is_busy (const LsSteps *steps)
{
  double cost = 0;

  /* The newest launch does not count: the device must have one to go on with. */
  for (guint64 i = steps->done[LS_KERNELS]; i + 1 < steps->issued[LS_KERNELS]; i++)
    cost += steps->pending[LS_KERNELS][i % LS_SLOTS].cost;
  return cost > steps->allowance / 2;
}

gboolean
ls_steps_launch (LsSteps *steps, const LsCall *call, LsPending pending, GError **error)
{
  LsStep step;

  while (is_busy (steps))
    if (!wait_for_oldest (steps, LS_KERNELS, error))
      return FALSE;
  return begin_step (steps, LS_KERNELS, pending, &step, error)
         && check (steps, steps->gpu->device.api->launch (steps->queues, step, call, error));
}

/* Makes the queue await the first count steps of the other. */
static gboolean
order (LsSteps *steps, LsQueue queue, LsQueue other, guint64 count, GError **error)
{
  if (count <= steps->done[other] || count <= steps->ordered[queue][other])
    return TRUE;
  steps->ordered[queue][other] = count;
  return check (steps, steps->gpu->device.api->order (steps->queues, queue,
                                                      step_at (other, count - 1), error));
}

gboolean
ls_steps_follow (LsSteps *steps, LsQueue queue, LsQueue other, GError **error)
{
  return order (steps, queue, other, steps->issued[other], error);
}

gboolean
ls_steps_follow_readers (LsSteps *steps, LsQueue queue, LsQueue other, int row, GError **error)
{
  guint64 count = steps->issued[other];

  if (!steps->gpu->device.api->shares_buffers)
    row = G_MAXINT;
  while (count > steps->done[other]
         && steps->pending[other][(count - 1) % LS_SLOTS].first_row >= row)
    count--;
  return order (steps, queue, other, count, error);
}

gboolean
ls_steps_finish (LsSteps *steps, GError **error)
{
  gboolean finished = TRUE;

  /* Downloads first: each is copied out while the later ones are still under way. */
  for (int queue = LS_DOWNLOADS; queue >= 0 && !steps->broken; queue--)
    finished = ls_steps_wait (steps, queue, 0, error);

  if (steps->broken)
    steps->gpu->device.api->free_queues (steps->queues);
  else if (steps->queues != NULL)
    ls_gpu_give_queues (steps->gpu, steps->queues);
  steps->queues = NULL;
  steps->broken = FALSE;
  memcpy (steps->done, steps->issued, sizeof steps->done);
  return finished;
}
