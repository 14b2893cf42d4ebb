batch_sources += files(
  'convert.c',
  'engines.c',
  'gather.c',
  'progress.c',
  'run-report.c',
  'run.c',
  'task.c',
  'worklist.c',
)
