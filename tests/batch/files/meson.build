no_encoders = shared_module(
  'no-encoders',
  'no-encoders.c',
  dependencies: dependency('libheif').partial_dependency(compile_args: true, includes: true),
  build_by_default: false,
)

foreach name : ['color', 'conversions', 'corpus', 'damage', 'focus_maps', 'formats', 'heif', 'leaks', 'metadata', 'tiff']
  test(
    name,
    python,
    args: pytest + files('test_@0@.py'.format(name)),
    env: test_environment,
    suite: ['batch', 'files'],
    depends: [linseed_command, no_encoders],
    timeout: 600,
  )
endforeach
