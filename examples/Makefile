# Builds the examples against an installed tdafeat:  make -C examples
CFLAGS += -std=c11 -O2 -Wall -Wextra -pthread -D_POSIX_C_SOURCE=200809L
CFLAGS += $(shell pkg-config --cflags tdafeat)
LDLIBS += $(shell pkg-config --libs tdafeat) -lm

all: live_feed symbol_pool volatility

# It fits a model, which takes the second library:  make -C examples bearings
bearings: LDLIBS += $(shell pkg-config --libs tdafeat-classifier)
