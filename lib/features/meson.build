sources += files(
  'batch.c',
  'block.c',
  'extractor.c',
  'layout.c',
  'preparer.c',
  'scaling.c',
  'scan.c',
  'series.c',
  'stored_options.c',
  'stream.c',
)
