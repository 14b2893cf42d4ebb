batch_sources += files(
  'convert.c',
  'make-output.c',
  'progress.c',
  'run-report.c',
  'run.c',
  'supervisor.c',
  'video.c',
  'worker.c',
)
