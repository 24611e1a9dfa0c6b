package io.moraine.client.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.moraine.client.api.ApiJson;
import io.moraine.client.backup.BadBackupException.Reason;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The server's {@code BackupFormatTest} pins the bytes, those inside the blocks too. */
class BackupStreamTest {
  private static final int FRAME_OVERHEAD = 13;

  @Test
  void blocksComeBackInOrder() throws IOException {
    byte[] backup = backup("one", "", "three");
    List<String> bodies = new ArrayList<>();

    BackupSummary summary =
        new BackupReader(new ByteArrayInputStream(backup))
            .readBlocks(block -> bodies.add(new String(block.body(), UTF_8)));

    assertThat(bodies).containsExactly("one", "", "three");
    assertThat(summary).isEqualTo(new BackupSummary(header(1), 7, 2, backup.length));
  }

  @Test
  void everyPrefixIsTruncated() throws IOException {
    byte[] backup = backup("one", "two");

    for (int length = 0; length < backup.length; length++) {
      BadBackupException refusal = refusalOf(Arrays.copyOf(backup, length));

      assertThat(refusal.reason()).isEqualTo(Reason.TRUNCATED);
      assertThat(refusal)
          .hasMessage(length == 0 ? "it is empty" : "it is cut off after " + length + " bytes");
    }
  }

  @Test
  void everyFlippedBitIsFound() throws IOException {
    byte[] backup = backup("one", "two");

    for (int bit = 0; bit < 8 * backup.length; bit++) {
      byte[] flipped = backup.clone();
      flipped[bit / 8] ^= (byte) (1 << (bit % 8));

      assertThat(refusalOf(flipped).reason())
          .as("bit %d", bit)
          .isEqualTo(bit / 8 < Frame.signature().length ? Reason.FOREIGN : Reason.DAMAGED);
    }
  }

  @Test
  void wholeFramesCannotBeDroppedRepeatedOrSwapped() throws IOException {
    byte[] backup = backup("one", "two");
    int first = start(1).size();
    int second = first + FRAME_OVERHEAD + 3;
    int end = second + FRAME_OVERHEAD + 3;

    for (byte[] spliced :
        List.of(
            splice(backup, 0, first, second, backup.length),
            splice(backup, 0, second, first, backup.length),
            splice(backup, 0, first, second, end, first, second, end, backup.length))) {
      assertThat(refusalOf(spliced))
          .hasMessage("it is damaged: blocks are missing, repeated or out of order");
    }
    assertThat(refusalOf(splice(backup, 0, backup.length, 0, backup.length)))
        .hasMessageContaining("goes on past its end");
  }

  @Test
  void aNewerFormatIsNotCalledDamaged() throws IOException {
    assertThat(refusalOf(start(2).toByteArray()))
        .hasMessage(
            "it is from a newer Moraine: it has backup format 2, and this version reads up to 1");
  }

  @Test
  void aFailedServerSaysWhy() throws IOException {
    ByteArrayOutputStream out = start(1);
    new BackupWriter(out).abandon("The disk is gone");

    assertThat(refusalOf(out.toByteArray()))
        .hasMessage("the server failed while writing it: The disk is gone");
  }

  @Test
  void aHeaderThatPassesItsChecksumMustStillBeWhole() throws IOException {
    String whole = ApiJson.newMapper().writeValueAsString(header(1));
    assertThat(refusalOf(startingWith(whole)).reason()).isEqualTo(Reason.TRUNCATED);

    for (String broken :
        List.of(
            "null",
            "{}",
            "\0\0\0{rlat",
            whole.replace("warehouse", "wherehouse"),
            whole.replace("\"s3://lake\"", "null"),
            whole.replace("[]", "[null]"),
            whole.replace("formatVersion\":1", "formatVersion\":0"),
            whole.replace("storeVersion\":1", "storeVersion\":0"),
            whole.replace("schemaVersion\":1", "schemaVersion\":-1"))) {
      assertThat(refusalOf(startingWith(broken)).reason()).as(broken).isEqualTo(Reason.DAMAGED);
    }
  }

  private static byte[] startingWith(String header) throws IOException {
    byte[] body = header.getBytes(UTF_8);
    byte[] head =
        ByteBuffer.allocate(Frame.KIND_AND_LENGTH_BYTES)
            .put(Frame.HEADER)
            .putInt(body.length)
            .array();
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    out.write(Frame.signature());
    for (byte[] part : List.of(head, body)) {
      out.write(part);
      out.writeInt(Frame.checksum(part));
    }
    return bytes.toByteArray();
  }

  private static BackupHeader header(int formatVersion) {
    return new BackupHeader(formatVersion, Instant.EPOCH, 1, 1, "s3://lake", List.of());
  }

  private static ByteArrayOutputStream start(int formatVersion) throws IOException {
    var out = new ByteArrayOutputStream();
    new BackupWriter(out).begin(header(formatVersion));
    return out;
  }

  private static byte[] backup(String... bodies) throws IOException {
    var out = new ByteArrayOutputStream();
    var writer = new BackupWriter(out);
    writer.begin(header(1));
    for (String body : bodies) {
      writer.write(new Block(Block.Kind.RECORDS, body.getBytes(UTF_8)));
    }
    writer.end(7, 2);
    return out.toByteArray();
  }

  /** Joins ranges, each given by its start and its end. */
  private static byte[] splice(byte[] bytes, int... bounds) {
    var out = new ByteArrayOutputStream();
    for (int i = 0; i < bounds.length; i += 2) {
      out.write(bytes, bounds[i], bounds[i + 1] - bounds[i]);
    }
    return out.toByteArray();
  }

  private static BadBackupException refusalOf(byte[] bytes) {
    BadBackupException refusal =
        catchThrowableOfType(
            BadBackupException.class,
            () -> new BackupReader(new ByteArrayInputStream(bytes)).check());
    assertThat(refusal).isNotNull();
    return refusal;
  }
}
