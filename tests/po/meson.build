test(
  'translations',
  python,
  args: pytest + files('test_translations.py'),
  env: test_environment,
  suite: 'po',
  depends: [template, catalogues, gegl_dep.found() ? test_labels : []],
  timeout: 120,
)
