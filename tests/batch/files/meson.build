no_encoders = shared_module(
  'no-encoders',
  'no-encoders.c',
  dependencies: dependency('libheif').partial_dependency(compile_args: true, includes: true),
  build_by_default: false,
)
batch_test_parts += no_encoders

batch_tests += files(
  'test_corpus.py',
  'test_damage.py',
  'test_formats.py',
  'test_metadata.py',
)
