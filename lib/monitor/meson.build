sources += files('baseline.c', 'monitor.c')
