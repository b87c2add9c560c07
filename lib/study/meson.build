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
baselines_sources += files('classifier.c', 'logistic.c', 'projection.c', 'roc.c', 'validation.c')
