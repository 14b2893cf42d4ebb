batch_sources += files(
  'convert.c',
  'frames.c',
  'make-output.c',
  'progress.c',
  'run-report.c',
  'run.c',
  'splitter.c',
  'supervisor.c',
  'worker.c',
)
