baselines_sources += files('linalg.c')
