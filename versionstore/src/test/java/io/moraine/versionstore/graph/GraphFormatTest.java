package io.moraine.versionstore.graph;

import static io.moraine.versionstore.encoding.Golden.HASH_A;
import static io.moraine.versionstore.encoding.Golden.HASH_B;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Golden;
import io.moraine.versionstore.storage.Write;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GraphFormatTest {
  @Test
  void pinsACommit() {
    Commit parent = new Commit(HASH_A, List.of(), HASH_A, 6, 0, CommitInfo.of("", ""));
    CommitInfo info = new CommitInfo("ada", "é", Map.of("b", "2", "a", "1"));
    Commit commit = Commit.create(List.of(parent), HASH_B, 1000, info);
    Write write = commit.toWrite();

    Golden.assertFormat(
        commit,
        write.value(),
        bytes -> Commit.decode(commit.id(), bytes),
        "01 01%s %s 07 e807 03616461 02c3a9 02 0161 0131 0162 0132".formatted(HASH_A, HASH_B));
    assertThat(write.key())
        .hasToString("b0f1aeaaa0937ccfeaac8decded60c1d35f93d3824bad2899175f5e4512be4e3");
  }

  @Test
  void pinsAChangeRecord() {
    UUID id = new UUID(1, 2);
    Change change =
        new Change(
            id,
            Change.Kind.PICK,
            List.of(new UUID(3, 4)),
            new UUID(5, 6),
            Bytes.utf8("v"),
            new Change.Omitted(List.of(new UUID(7, 8)), List.of()));
    ChangeRecord stored = new ChangeRecord(change, HASH_A, 7, 1000);

    Golden.assertFormat(
        stored,
        stored.toWrite().value(),
        bytes -> ChangeRecord.decode(id, bytes),
        "01 04 01%016x%016x 01%016x%016x 0176 01%016x%016x 00 %s 07 e807"
            .formatted(3, 4, 5, 6, 7, 8, HASH_A));
    assertThat(stored.toWrite().key()).hasToString("00000000000000010000000000000002");
  }

  @Test
  void pinsTheCodesOfChanges() {
    assertThat(Stream.of(Change.Kind.values()).map(kind -> kind + "=" + kind.code()))
        .containsExactly("EDIT=0", "MERGE=1", "OURS=2", "THEIRS=3", "PICK=4", "REVERT=5");
  }
}
