package io.moraine.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ForkGraphTest {
  @Test
  void keepsTheHeadsAndWhereTheyFork() {
    // root - a - b - c - main
    //             \
    //              d - dev
    Map<String, List<String>> parents =
        Map.of(
            "root",
            List.of(),
            "a",
            List.of("root"),
            "b",
            List.of("a"),
            "c",
            List.of("b"),
            "main",
            List.of("c"),
            "d",
            List.of("b"),
            "dev",
            List.of("d"));

    assertThat(ForkGraph.of(parents, List.of("main", "dev")))
        .containsExactlyInAnyOrder(
            new ForkGraph.Node("root", List.of()),
            new ForkGraph.Node("b", List.of("root")),
            new ForkGraph.Node("main", List.of("b")),
            new ForkGraph.Node("dev", List.of("b")));
  }

  @Test
  void anyTwoKeptCommitsHaveTheMergeBasesThatTheyHad() {
    for (int seed = 0; seed < 300; seed++) {
      var random = new Random(seed);
      Map<String, List<String>> all = new HashMap<>(Map.of("0", List.of()));
      for (int id = 1; id < 30; id++) {
        int newest = id;
        all.put(
            "" + id,
            random
                .ints(random.nextInt(4) == 0 ? 2 : 1, 1, 6)
                .mapToObj(back -> "" + Math.max(0, newest - back))
                .distinct()
                .toList());
      }
      List<String> heads = random.ints(4, 0, 30).mapToObj(String::valueOf).toList();
      Map<String, List<String>> reached = new HashMap<>();
      heads.forEach(head -> ancestry(all, head).forEach(id -> reached.put(id, all.get(id))));

      Map<String, List<String>> kept = new HashMap<>();
      for (ForkGraph.Node node : ForkGraph.of(reached, heads)) {
        assertThat(kept.keySet().containsAll(node.parents())).as("order, seed %d", seed).isTrue();
        kept.put(node.id(), node.parents());
      }

      assertThat(kept.keySet()).containsAll(heads);
      for (String one : kept.keySet()) {
        for (String other : kept.keySet()) {
          assertThat(bases(kept, one, other)).as("seed %d", seed).isEqualTo(bases(all, one, other));
        }
      }
    }
  }

  private static Set<String> bases(Map<String, List<String>> parents, String one, String other) {
    Set<String> common = ancestry(parents, one);
    common.retainAll(ancestry(parents, other));
    Set<String> best = new HashSet<>(common);
    common.forEach(id -> parents.get(id).forEach(best::remove));
    return best;
  }

  private static Set<String> ancestry(Map<String, List<String>> parents, String start) {
    Set<String> seen = new HashSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(start));
    while (!waiting.isEmpty()) {
      String id = waiting.pop();
      if (seen.add(id)) {
        waiting.addAll(parents.get(id));
      }
    }
    return seen;
  }
}
