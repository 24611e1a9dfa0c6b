package io.moraine.server.backup;

import io.moraine.client.backup.BackupWriter;
import io.moraine.client.backup.Block;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Gathers items into blocks. Each block is the same prefix, and then a list of items. */
final class BlockBuffer {
  /** A block ends with the item that takes it to this size. */
  static final int BLOCK_BYTES = 1 << 20;

  private final BackupWriter out;
  private final Block.Kind kind;
  private final Bytes prefix;
  private final List<Bytes> items = new ArrayList<>();
  private long pendingBytes;
  private long count;

  BlockBuffer(BackupWriter out, Block.Kind kind, Encoder prefix) {
    this.out = out;
    this.kind = kind;
    this.prefix = prefix.toBytes();
  }

  void add(Encoder item) throws IOException {
    Bytes bytes = item.toBytes();
    items.add(bytes);
    count++;
    pendingBytes += bytes.length();
    if (pendingBytes >= BLOCK_BYTES) {
      flush();
    }
  }

  /** Writes the rest, and returns the number of all items. */
  long finish() throws IOException {
    if (!items.isEmpty()) {
      flush();
    }
    return count;
  }

  private void flush() throws IOException {
    out.write(
        new Block(kind, new Encoder().raw(prefix).list(items, Encoder::raw).toBytes().array()));
    items.clear();
    pendingBytes = 0;
  }
}
