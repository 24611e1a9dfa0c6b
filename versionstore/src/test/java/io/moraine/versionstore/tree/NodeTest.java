package io.moraine.versionstore.tree;

import static io.moraine.versionstore.encoding.Bytes.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Golden;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.ObservedStorage;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterProperty;

/** How nodes are stored, and where they are cut. */
class NodeTest {
  private final ObservedStorage storage = new ObservedStorage();
  private final Trees trees = new Trees(storage, 0);

  @AfterProperty
  void closeStorage() {
    storage.close();
  }

  @Example
  void pinsTheFormat() {
    Node node =
        new Node(
            0, List.of(new KeyValue(utf8("a"), utf8("xy")), new KeyValue(utf8("b"), Bytes.EMPTY)));

    Golden.assertFormat(node, node.encode(), Node::decode, "01 00 02 0161 027879 0162 00");
    assertThat(Trees.EMPTY_ROOT).isEqualTo(Hash.of(Golden.hex("01 00 00")));
  }

  @Example
  void pinsTheCutRule() {
    TreeBatch batch = trees.newBatch();
    Hash shortKeys = batch.apply(Trees.EMPTY_ROOT, edits(10_000, "table"));
    Hash longKeys = batch.apply(Trees.EMPTY_ROOT, edits(2000, "x".repeat(3000)));

    assertThat(batch.at(shortKeys).height()).isEqualTo(3);
    assertThat(shortKeys)
        .hasToString("e8b43d3077ba02a33d1a316642b29a02c5c13a936326a828dd4e7b8bb9a189b7");
    assertThat(longKeys)
        .hasToString("4c6d196c5ec5be8e60b019b017d78593673e97c55db8afba3430b3126f29ff18");
  }

  @Property(seed = "4", tries = 10)
  void nodesAreNearFourKibibytes(@ForAll @IntRange(min = 1, max = 200) int nameBytes) {
    TreeBatch batch = trees.newBatch();
    batch.apply(Trees.EMPTY_ROOT, edits(10_000, "x".repeat(nameBytes)));

    IntSummaryStatistics sizes =
        batch.writes().stream().mapToInt(write -> write.value().length()).summaryStatistics();
    assertThat(sizes.getAverage()).isBetween(3500.0, 4700.0);
    assertThat(sizes.getMax()).isLessThan(18_000);
  }

  @Example
  void anInsertionAmongLongKeysRewritesFewNodes() {
    for (int nameBytes : List.of(1000, 2500, 9000)) {
      TreeBatch load = trees.newBatch();
      Hash root = load.apply(Trees.EMPTY_ROOT, edits(500, "x".repeat(nameBytes)));
      storage.publish(List.of(), load.writes());

      TreeBatch batch = trees.newBatch();
      batch.apply(root, edits(1, "a".repeat(nameBytes)));

      assertThat(batch.writes().size()).isLessThanOrEqualTo(4 * trees.at(root).height());
    }
  }

  @Example
  void reportsAMissingNodeAsDamage() {
    Tree tree = trees.at(Hash.of(utf8("never stored")));

    assertThatThrownBy(() -> tree.get(utf8("a"))).isInstanceOf(CorruptRecordException.class);
  }

  @Example
  void refusesNodesInWhichALookUpWouldGoAstray() {
    Map.of(
            "01 00 02 0162 00 0161 00",
            "keys that are out of order",
            "01 00 02 0161 00 0161 00",
            "keys that are out of order",
            "01 01 01 0161 0178",
            "a child that is no hash",
            "01 8080808010 00",
            "a number that is out of range")
        .forEach(
            (digits, problem) ->
                assertThatThrownBy(() -> Node.decode(Golden.hex(digits)))
                    .hasMessage("A stored tree node holds " + problem));
  }

  private static List<Edit> edits(int count, String name) {
    Bytes value = utf8("v".repeat(160));
    return IntStream.range(0, count).mapToObj(i -> new Edit(utf8(name + i), value)).toList();
  }
}
