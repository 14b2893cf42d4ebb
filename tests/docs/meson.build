test(
  'adding-a-filter',
  python,
  args: pytest + files('test_adding_a_filter.py'),
  env: gpu_environment + {'LC_ALL': 'C.UTF-8'},
  suite: 'docs',
  depends: linseed_command,
  timeout: 1200,
)
