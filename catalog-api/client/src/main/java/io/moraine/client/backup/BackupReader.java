package io.moraine.client.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.client.api.ApiJson;
import io.moraine.client.backup.BadBackupException.Reason;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Consumer;

/**
 * Reads a backup, one block in memory at a time. Whatever is not a whole backup is a {@link
 * BadBackupException}. The caller closes the stream.
 */
public final class BackupReader {
  private static final ObjectMapper JSON =
      ApiJson.newMapper()
          .setDefaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

  private final InputStream in;
  private final MessageDigest digest = Frame.newDigest();
  private final BackupHeader header;
  private long position;

  /** The one field that every version's header has. */
  record Version(int formatVersion) {}

  /** Reads the header. */
  public BackupReader(InputStream stream) throws IOException {
    in = new BufferedInputStream(stream);
    readSignature();
    Frame first = readFrame();
    if (first.kind() != Frame.HEADER) {
      throw damaged("it has no header");
    }
    int version = parse(first, Version.class).formatVersion();
    if (version > BackupHeader.FORMAT_VERSION) {
      throw new BadBackupException(
          Reason.NEWER,
          "it is from a newer Moraine: it has backup format %d, and this version reads up to %d"
              .formatted(version, BackupHeader.FORMAT_VERSION));
    }
    header = parse(first, BackupHeader.class);
    if (version < 1 || header.storeVersion() < 1 || header.schemaVersion() < 0) {
      throw damaged("its header names a version that has never existed");
    }
  }

  public BackupHeader header() {
    return header;
  }

  /** Reads the rest only to see that it is whole. */
  public BackupSummary check() throws IOException {
    return readBlocks(block -> {});
  }

  /** Reads the rest. Each block has passed its checksum, but only a return shows that all came. */
  public BackupSummary readBlocks(Consumer<Block> consumer) throws IOException {
    while (true) {
      String digestBefore = digestSoFar();
      Frame frame = readFrame();
      if (frame.kind() == Frame.END) {
        return finish(parse(frame, Frame.End.class), digestBefore);
      }
      if (frame.kind() == Frame.FAILURE) {
        throw new BadBackupException(
            Reason.ABANDONED,
            "the server failed while writing it: " + new String(frame.body(), UTF_8));
      }
      consumer.accept(new Block(kindOf(frame), frame.body()));
    }
  }

  private BackupSummary finish(Frame.End end, String sha256) throws IOException {
    if (!sha256.equals(end.sha256())) {
      throw damaged("blocks are missing, repeated or out of order");
    }
    if (in.read() >= 0) {
      throw damaged("it goes on past its end, at byte " + position);
    }
    return new BackupSummary(header, end.records(), end.rows(), position);
  }

  private void readSignature() throws IOException {
    byte[] expected = Frame.signature();
    byte[] found = readUpTo(expected.length);
    if (found.length == 0) {
      throw new BadBackupException(Reason.TRUNCATED, "it is empty");
    }
    if (!Arrays.equals(found, Arrays.copyOf(expected, found.length))) {
      throw new BadBackupException(Reason.FOREIGN, "it does not start as a Moraine backup does");
    }
  }

  private Frame readFrame() throws IOException {
    // The length has a checksum of its own, so that a damaged one is never allocated.
    ByteBuffer head = ByteBuffer.wrap(readChecked(Frame.KIND_AND_LENGTH_BYTES));
    byte kind = head.get();
    int length = head.getInt();
    if (length < 0) {
      throw damaged("a frame has a negative length");
    }
    return new Frame(kind, readChecked(length));
  }

  private byte[] readChecked(int length) throws IOException {
    long start = position;
    byte[] bytes = read(length);
    if (ByteBuffer.wrap(read(Integer.BYTES)).getInt() != Frame.checksum(bytes)) {
      throw damaged("bytes %d to %d fail their checksum".formatted(start, position - 1));
    }
    return bytes;
  }

  private byte[] read(int length) throws IOException {
    byte[] bytes = readUpTo(length);
    if (bytes.length < length) {
      throw new BadBackupException(
          Reason.TRUNCATED, "it is cut off after %d bytes".formatted(position));
    }
    return bytes;
  }

  private byte[] readUpTo(int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    digest.update(bytes);
    position += bytes.length;
    return bytes;
  }

  private String digestSoFar() {
    try {
      return HexFormat.of().formatHex(((MessageDigest) digest.clone()).digest());
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException("The JDK's SHA-256 can be cloned", e);
    }
  }

  private static Block.Kind kindOf(Frame frame) throws BadBackupException {
    for (Block.Kind kind : Block.Kind.values()) {
      if (kind.code == frame.kind()) {
        return kind;
      }
    }
    throw damaged("it holds a frame of the unexpected kind " + frame.kind());
  }

  private static <T> T parse(Frame frame, Class<T> type) throws IOException {
    try {
      // Given bytes, Jackson would guess their encoding.
      T value = JSON.readValue(new String(frame.body(), UTF_8), type);
      if (value == null) {
        throw damaged("its header or end is empty");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw damaged("its header or end is malformed: " + e.getOriginalMessage());
    }
  }

  private static BadBackupException damaged(String detail) {
    return new BadBackupException(Reason.DAMAGED, "it is damaged: " + detail);
  }
}
