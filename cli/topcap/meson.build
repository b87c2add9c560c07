cli_sources += files(
  'corpus_find.c',
  'corpus_read.c',
  'features.c',
  'method.c',
  'phones.c',
  'phones_read.c',
  'recording.c',
  'selection.c',
  'textgrid.c',
)

# These call libtdafeat-baselines, or serve only those that do.
topcap_companion_sources = files(
  'evaluation.c',
  'evaluation_report.c',
  'figures.c',
  'predict.c',
  'record.c',
  'sweep.c',
  'sweep_report.c',
  'train.c',
  'variations.c',
)
