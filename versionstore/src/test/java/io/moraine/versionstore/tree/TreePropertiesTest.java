package io.moraine.versionstore.tree;

import static io.moraine.versionstore.encoding.Bytes.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.ObservedStorage;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.AfterTry;

/** The tree against a {@link TreeMap}. Nothing is cached, so every read is of a stored node. */
class TreePropertiesTest {
  /** How many keys there are to draw from, and how long they get. */
  enum Shape {
    TINY(4, 0),
    AROUND_ONE_NODE(50, 0),
    LARGE(4000, 0),
    MEDIUM_KEYS(500, 500),
    LONG_KEYS(80, 3000),
    KEYS_LONGER_THAN_A_NODE(25, 20_000);

    private final int keys;
    private final int maxPaddingBytes;

    Shape(int keys, int maxPaddingBytes) {
      this.keys = keys;
      this.maxPaddingBytes = maxPaddingBytes;
    }

    Bytes key(int number) {
      int padding = number * 7919 % (maxPaddingBytes + 1);
      return number == 0
          ? Bytes.EMPTY
          : utf8(number + (number % 3 == 0 ? "é" : "") + "x".repeat(padding));
    }

    Bytes anyKey(Random random) {
      return key(random.nextInt(keys));
    }
  }

  private final ObservedStorage storage = new ObservedStorage();
  private final Trees trees = new Trees(storage, 0);

  /** A node left by an earlier try could stand in for one that was never written. */
  @AfterTry
  void deleteNodes() {
    storage.publish(
        List.of(),
        storage.written(Space.NODES).stream()
            .map(write -> new Write(Space.NODES, write.key(), null))
            .toList());
    storage.resetCounts();
  }

  @AfterProperty
  void closeStorage() {
    storage.close();
  }

  @Property(seed = "1", tries = 90)
  void readsLikeASortedMap(@ForAll Shape shape, @ForAll Random random) {
    for (Version version : history(shape, random)) {
      Tree tree = trees.at(version.root());
      assertThat(tree.scan(Bytes.EMPTY, Bytes.EMPTY).toList()).isEqualTo(entries(version.model()));
      for (int i = 0; i < 5; i++) {
        Bytes key = shape.anyKey(random);
        Bytes prefix = utf8(Integer.toString(random.nextInt(12)));
        assertThat(tree.get(key)).isEqualTo(version.model().get(key));
        assertThat(tree.scan(prefix, key).toList())
            .isEqualTo(
                entries(version.model().tailMap(key)).stream()
                    .filter(entry -> entry.key().startsWith(prefix))
                    .toList());
      }
    }
  }

  @Property(seed = "2", tries = 90)
  void diffsLikeASortedMapInPagesOfAnySize(@ForAll Shape shape, @ForAll Random random) {
    List<Version> versions = history(shape, random);
    for (Version before : versions) {
      Version after = versions.get(random.nextInt(versions.size()));
      List<Difference> expected = differences(before.model(), after.model());
      int pageSize = 1 + expected.size() / 8 + random.nextInt(5);

      List<Difference> found = new ArrayList<>();
      Bytes from = Bytes.EMPTY;
      while (true) {
        List<Difference> page =
            trees.at(before.root()).diff(trees.at(after.root()), from).limit(pageSize).toList();
        found.addAll(page);
        if (page.size() < pageSize) {
          break;
        }
        from = page.get(pageSize - 1).key().successor();
      }

      assertThat(found).isEqualTo(expected);
    }
  }

  @Property(seed = "3", tries = 90)
  void equalContentsGiveAnEqualRoot(@ForAll Shape shape, @ForAll Random random) {
    for (Version version : history(shape, random)) {
      List<Edit> edits = new ArrayList<>();
      version.model().forEach((key, value) -> edits.add(new Edit(key, value)));
      Collections.shuffle(edits, random);
      int split = random.nextInt(edits.size() + 1);
      TreeBatch batch = trees.newBatch();
      Hash part = batch.apply(Trees.EMPTY_ROOT, edits.subList(0, split));

      assertThat(version.root())
          .isEqualTo(batch.apply(Trees.EMPTY_ROOT, edits))
          .isEqualTo(batch.apply(part, edits.subList(split, edits.size())));
    }
  }

  /** Successive versions, stored by batches that each hold one or several. */
  private List<Version> history(Shape shape, Random random) {
    List<Version> versions = new ArrayList<>();
    SortedMap<Bytes, Bytes> model = new TreeMap<>();
    Hash root = Trees.EMPTY_ROOT;
    TreeBatch batch = trees.newBatch();
    for (int step = 0; step < 10; step++) {
      List<Edit> edits = edits(shape, List.copyOf(model.keySet()), random);
      edits.forEach(edit -> model.compute(edit.key(), (key, old) -> edit.value()));
      root = batch.apply(root, edits);
      versions.add(new Version(root, new TreeMap<>(model)));
      if (step == 9 || random.nextInt(3) == 0) {
        storage.publish(List.of(), batch.writes());
        batch.markStored();
        batch = trees.newBatch();
      }
    }
    return versions;
  }

  private static List<Edit> edits(Shape shape, List<Bytes> present, Random random) {
    int cut = random.nextInt(present.size() + 1);
    return switch (random.nextInt(10)) {
      case 0 -> removals(present);
      case 1 -> removals(present.subList(0, cut));
      case 2 -> removals(present.subList(cut, present.size()));
      case 3 -> removals(present.subList(cut / 2, cut));
      case 4, 5, 6 -> scattered(shape, random.nextInt(4), random);
      default -> scattered(shape, random.nextInt(2 * shape.keys), random);
    };
  }

  private static List<Edit> removals(List<Bytes> keys) {
    return keys.stream().map(key -> new Edit(key, null)).toList();
  }

  private static List<Edit> scattered(Shape shape, int count, Random random) {
    List<Edit> edits = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Bytes value = random.nextInt(4) == 0 ? null : utf8("v".repeat(random.nextInt(4)));
      edits.add(new Edit(shape.anyKey(random), value));
    }
    return edits;
  }

  private static List<KeyValue> entries(SortedMap<Bytes, Bytes> model) {
    return model.entrySet().stream()
        .map(entry -> new KeyValue(entry.getKey(), entry.getValue()))
        .toList();
  }

  private static List<Difference> differences(Map<Bytes, Bytes> before, Map<Bytes, Bytes> after) {
    Set<Bytes> keys = new TreeSet<>(before.keySet());
    keys.addAll(after.keySet());
    return keys.stream()
        .map(key -> new Difference(key, before.get(key), after.get(key)))
        .filter(difference -> !Objects.equals(difference.before(), difference.after()))
        .toList();
  }

  private record Version(Hash root, SortedMap<Bytes, Bytes> model) {}
}
