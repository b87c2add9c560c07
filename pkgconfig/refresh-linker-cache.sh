#!/bin/sh
# The loader finds libraries in /usr/local only through its cache.
if [ -z "${DESTDIR:-}" ] && [ "$(id -u)" = 0 ]; then
    PATH=$PATH:/sbin ldconfig || echo "Run ldconfig before starting programs that link tdafeat."
fi
