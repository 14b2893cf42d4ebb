localhost_shim = shared_module(
  'localhost',
  'localhost.c',
  # It goes into Slurm's daemons, which have no sanitizer.
  override_options: ['b_sanitize=none'],
  build_by_default: false,
)
batch_test_parts += localhost_shim

batch_tests += files(
  'test_memory.py',
  'test_runs.py',
  'test_slurm.py',
)
