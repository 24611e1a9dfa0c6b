package io.moraine.core.merge.oracle;

import java.util.List;
import java.util.SplittableRandom;

/** The source of every choice. Each step has its own, so leaving one out barely alters the rest. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed, int step) {
    random = new SplittableRandom(seed * 1009 + step);
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  <T> T oneOf(List<T> items) {
    return items.get((int) (random.nextDouble() * items.size()));
  }

  /** Prefers the front of the list. */
  <T> T early(List<T> items) {
    return items.get((int) (Math.pow(random.nextDouble(), 2) * items.size()));
  }
}
