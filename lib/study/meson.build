baselines_sources += files(
  'adf.c',
  'compare.c',
  'component.c',
  'modwt.c',
  'preprocess.c',
  'scorer.c',
  'spectrum.c',
  'spline.c',
)
