"""Prints a generated series as CSV: a noisy cycle that turns into noise of the same variance."""

import math
import random

LENGTH = 3000
PERIOD = 48


def sample(t: int, noise: random.Random) -> float:
    phase = 2 * math.pi * t / PERIOD
    if t < LENGTH // 2:
        return math.sin(phase) + noise.gauss(0, 0.12)
    return noise.gauss(0, math.sqrt(0.5))


if __name__ == "__main__":
    noise = random.Random(1)
    print("value")
    for t in range(LENGTH):
        print(f"{sample(t, noise):.5f}")
