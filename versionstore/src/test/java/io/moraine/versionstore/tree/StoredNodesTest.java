package io.moraine.versionstore.tree;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.versionstore.StoreFixture;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.storage.Space;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class StoredNodesTest extends StoreFixture {
  @Test
  void aMarkedNodeStaysReadableUntilItIsDeleted() {
    Commit first = commit(MAIN, put("a", "1"));

    assertThat(store.nodes().deleteMarked(node -> true)).isZero();
    assertThat(store.nodes().mark(node -> true)).isEqualTo(1);

    assertThat(contents(MAIN)).containsEntry("a", "1");
    assertThat(storage.get(Space.NODES, first.root().bytes()).toString()).startsWith("0001");
    assertThat(store.checkHashes(count -> {}, Assertions::fail)).isEqualTo(3);
    assertThat(store.nodes().deleteMarked(node -> true)).isEqualTo(1);
    assertThat(storage.get(Space.NODES, first.root().bytes())).isNull();
  }

  @Test
  void aNodeThatACommitBuildsAgainIsNotDeleted() {
    Commit first = commit(MAIN, put("a", "1"));
    commit(MAIN, put("a", "2"));
    store.nodes().mark(first.root()::equals);

    long deleted =
        store
            .nodes()
            .deleteMarked(
                node -> {
                  if (node.equals(first.root())) {
                    assertThat(commit(MAIN, put("a", "1")).root()).isEqualTo(node);
                  }
                  return node.equals(first.root());
                });

    assertThat(deleted).isZero();
    assertThat(contents(MAIN)).containsEntry("a", "1");
  }
}
