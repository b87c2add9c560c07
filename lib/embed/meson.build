sources += files('embedding.c')
