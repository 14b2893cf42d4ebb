batch_test_parts = [linseed_command, catalogues, broken_opencl]
batch_tests = files(
  'test_bench.py',
  'test_commands.py',
  'test_drivers.py',
  'test_filters.py',
  'test_gpus.py',
  'test_languages.py',
  'test_lines.py',
  'test_oilify.py',
  'test_publish.py',
  'test_sheet.py',
  'test_stats.py',
  'test_text_grids.py',
)
subdir('files')
subdir('runs')
subdir('fuzz')

foreach file : batch_tests
  name = fs.stem(file).substring(5)
  test(
    name,
    python,
    args: pytest + [file],
    env: name == 'gpus' ? gpu_environment : test_environment,
    suite: 'batch',
    # Meson puts a library that a test depends on in its search path.
    depends: [batch_test_parts, name == 'gpus' ? stand_in : []],
    timeout: 600,
  )
endforeach

test(
  'cards',
  executable('test-cards', 'test-cards.c', dependencies: batch_dep),
  protocol: 'tap',
  suite: 'batch',
)
