package io.moraine.fuzz;

import static io.moraine.fuzz.Oracles.expect;
import static io.moraine.fuzz.Oracles.expectEqual;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.moraine.client.backup.BackupHeader;
import io.moraine.client.backup.BackupReader;
import io.moraine.client.backup.BackupSummary;
import io.moraine.client.backup.BackupWriter;
import io.moraine.client.backup.BadBackupException;
import io.moraine.client.backup.Block;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** A backup's frames. Each input is read as it is, and again with its checksums made right. */
final class BackupFrameTarget {
  private static final int SIGNATURE_BYTES = "moraine backup\r\n\n".length();
  private static final int HEAD_BYTES = 1 + Integer.BYTES;
  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{64}");

  private BackupFrameTarget() {}

  static Target create() {
    return new Target(
        List.of(seed()),
        input -> {
          var unused = read(input);
          return read(sealed(input));
        });
  }

  private static byte[] seed() {
    var out = new ByteArrayOutputStream();
    try {
      var writer = new BackupWriter(out);
      writer.begin(
          new BackupHeader(
              BackupHeader.FORMAT_VERSION,
              SampleCatalog.CLOCK.instant(),
              1,
              1,
              "s3://lake/w",
              List.of("file:///raw")));
      for (Block.Kind kind : Block.Kind.values()) {
        writer.write(new Block(kind, new byte[] {1, 2, 3}));
      }
      writer.end(3, 4);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  private static boolean read(byte[] backup) {
    try {
      BackupSummary summary = new BackupReader(new ByteArrayInputStream(backup)).check();
      BackupHeader header = summary.header();
      expectEqual(summary.bytes(), (long) backup.length, "The size");
      expect(
          header.time() != null
              && header.warehouse() != null
              && header.allowedLocations() != null
              && header.allowedLocations().stream().allMatch(Objects::nonNull),
          "a header is whole");
      expect(
          header.formatVersion() > 0 && header.storeVersion() > 0 && header.schemaVersion() >= 0,
          "a header's versions have existed");
      return true;
    } catch (BadBackupException e) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Puts the right checksums into as many frames as the bytes hold, and the right digest into an
   * end.
   */
  private static byte[] sealed(byte[] input) {
    ByteBuffer bytes = ByteBuffer.wrap(input.clone());
    for (int start = SIGNATURE_BYTES; start + HEAD_BYTES + Integer.BYTES <= input.length; ) {
      int body = seal(bytes, start, HEAD_BYTES);
      int length = bytes.getInt(start + 1);
      if (length < 0 || length > input.length - body - Integer.BYTES) {
        break;
      }
      Matcher digest = DIGEST.matcher(new String(input, body, length, ISO_8859_1));
      if (input[start] == 'E' && digest.find()) {
        Hash before = Hash.of(Bytes.wrap(Arrays.copyOf(bytes.array(), start)));
        bytes.put(body + digest.start(), before.toString().getBytes(ISO_8859_1));
      }
      start = seal(bytes, body, length);
    }
    return bytes.array();
  }

  /** Returns the position after the checksum. */
  private static int seal(ByteBuffer bytes, int start, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes.slice(start, length));
    bytes.putInt(start + length, (int) checksum.getValue());
    return start + length + Integer.BYTES;
  }
}
