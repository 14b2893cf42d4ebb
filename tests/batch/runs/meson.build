localhost_shim = shared_module(
  'localhost',
  'localhost.c',
  # It goes into Slurm's daemons, which have no sanitizer.
  override_options: ['b_sanitize=none'],
  build_by_default: false,
)
faults_shim = shared_module(
  'faults',
  'faults.c',
  dependencies: [dl_dep, dependency('libjpeg')],
  override_options: ['b_sanitize=none'],
  gnu_symbol_visibility: 'default',
  build_by_default: false,
)
batch_test_parts += [localhost_shim, faults_shim]

test(
  'memory-limit',
  executable('test-memory-limit', 'test-memory-limit.c', dependencies: batch_dep),
  protocol: 'tap',
  suite: 'batch',
)

batch_tests += files(
  'test_frames.py',
  'test_map_folders.py',
  'test_memory.py',
  'test_names.py',
  'test_resume.py',
  'test_runs.py',
  'test_slurm.py',
  'test_supervisor.py',
)
