package io.moraine.versionstore.graph;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.tree.Trees;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The walks against brute force. */
class GraphTest {
  private final Map<Hash, Commit> commits = new HashMap<>();
  private final Graph<Hash, Commit> graph = new Graph<>(commits::get);

  // root - etl ---- left
  //     \        X
  //      audit ---- right
  @Example
  void findsBothBasesOfACrissCross() {
    Commit root = commit(0, List.of());
    Commit etl = commit(0, List.of(root));
    Commit audit = commit(0, List.of(root));
    Commit left = commit(0, List.of(etl, audit));
    Commit right = commit(0, List.of(audit, etl));

    assertThat(graph.mergeBases(left.id(), right.id())).containsExactlyInAnyOrder(etl, audit);
  }

  @Property(seed = "5", tries = 300)
  void comparesLikeBruteForce(@ForAll Random random) {
    List<Commit> all = randomHistory(random);
    for (int i = 0; i < 5; i++) {
      Commit left = any(all, random);
      Commit right = any(all, random);
      Set<Commit> common = ancestry(List.of(left.id()));
      common.retainAll(ancestry(List.of(right.id())));
      Set<Commit> best = new HashSet<>(common);
      best.removeAll(ancestry(common.stream().flatMap(each -> each.parents().stream()).toList()));

      List<Commit> onlyLeft = new ArrayList<>();
      List<Commit> onlyRight = new ArrayList<>();
      List<Commit> bases = graph.compare(left.id(), right.id(), onlyLeft::add, onlyRight::add);

      assertThat(bases).containsExactlyInAnyOrderElementsOf(best);
      assertThat(graph.mergeBases(right.id(), left.id())).isEqualTo(bases);
      assertChildrenFirst(onlyLeft, without(ancestry(List.of(left.id())), common));
      assertChildrenFirst(onlyRight, without(ancestry(List.of(right.id())), common));
      assertThat(graph.onlyRight(left.id(), right.id())).isEqualTo(onlyRight);
    }
  }

  @Property(seed = "6", tries = 300)
  void logsEachAncestorOnceInPagesOfAnySize(
      @ForAll Random random, @ForAll @IntRange(min = 1, max = 7) int pageSize) {
    List<Commit> all = randomHistory(random);
    List<Hash> heads = List.of(any(all, random).id(), any(all, random).id());

    List<Commit> log = new ArrayList<>();
    for (List<Hash> rest = heads; !rest.isEmpty(); ) {
      Graph.LogPage<Hash, Commit> page = graph.log(rest, pageSize);
      assertThat(page.items()).hasSizeBetween(page.rest().isEmpty() ? 1 : pageSize, pageSize);
      log.addAll(page.items());
      rest = page.rest();
    }

    assertChildrenFirst(log, ancestry(heads));
    assertThat(log)
        .isSortedAccordingTo(Comparator.comparingLong(Commit::timeMillis).reversed())
        .isEqualTo(graph.log(heads, Integer.MAX_VALUE).items());
  }

  @Property(seed = "7", tries = 300)
  void leavesOutWhatIsExcludedOrUnwantedWithinAnyBudget(
      @ForAll Random random, @ForAll @IntRange(min = 1, max = 7) int maxVisits) {
    List<Commit> all = randomHistory(random);
    List<Hash> head = List.of(any(all, random).id());
    List<Hash> excluded = List.of(any(all, random).id());
    Set<Commit> unwanted = new HashSet<>(List.of(any(all, random), any(all, random)));
    List<Commit> log = new ArrayList<>();
    var page = new Graph.LogPage<Hash, Commit>(List.of(), head, excluded);
    while (!page.rest().isEmpty()) {
      List<Commit> visited = new ArrayList<>();
      page =
          graph.log(
              page.rest(),
              page.excluded(),
              commit -> visited.add(commit) && !unwanted.contains(commit),
              3,
              maxVisits);
      assertThat(visited).hasSizeLessThanOrEqualTo(maxVisits);
      log.addAll(page.items());
    }
    assertChildrenFirst(log, without(without(ancestry(head), ancestry(excluded)), unwanted));
  }

  /** Full of criss-crosses and clock skew; with several roots at times, as changes may have. */
  private List<Commit> randomHistory(Random random) {
    commits.clear();
    List<Commit> all = new ArrayList<>(List.of(commit(0, List.of())));
    int reach = 2 + random.nextInt(10);
    for (int size = random.nextInt(50); all.size() < size; ) {
      List<Commit> recent = all.subList(Math.max(0, all.size() - reach), all.size());
      int parents = random.nextInt(30) == 0 ? 0 : 1 + random.nextInt(3);
      all.add(
          commit(
              all.size() / 4 + random.nextInt(5),
              Stream.generate(() -> any(recent, random)).limit(parents).toList()));
    }
    return all;
  }

  private Commit commit(int nowMillis, List<Commit> parents) {
    CommitInfo info = CommitInfo.of("ada", "Commit " + commits.size());
    Commit commit = Commit.create(parents, Trees.EMPTY_ROOT, nowMillis, info);
    commits.put(commit.id(), commit);
    return commit;
  }

  private Set<Commit> ancestry(List<Hash> heads) {
    Set<Commit> found = new HashSet<>();
    for (Deque<Hash> open = new ArrayDeque<>(heads); !open.isEmpty(); ) {
      Commit commit = commits.get(open.pop());
      if (found.add(commit)) {
        open.addAll(commit.parents());
      }
    }
    return found;
  }

  private static void assertChildrenFirst(List<Commit> walk, Set<Commit> expected) {
    assertThat(walk).containsExactlyInAnyOrderElementsOf(expected);
    Set<Hash> passed = new HashSet<>();
    for (Commit commit : walk) {
      assertThat(commit.parents()).noneMatch(passed::contains);
      passed.add(commit.id());
    }
  }

  private static Set<Commit> without(Set<Commit> all, Set<Commit> excluded) {
    return all.stream().filter(commit -> !excluded.contains(commit)).collect(Collectors.toSet());
  }

  private static Commit any(List<Commit> commits, Random random) {
    return commits.get(random.nextInt(commits.size()));
  }
}
