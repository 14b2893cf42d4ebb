batch_sources += files(
  'engines.c',
  'memory.c',
  'names.c',
  'outputs.c',
  'record.c',
  'worklist.c',
)
