package io.moraine.server.backup;

import io.moraine.client.backup.BackupWriter;
import io.moraine.client.backup.Block;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.Snapshot;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.io.IOException;
import java.util.List;

/** The version store as blocks of keys and values, which are copied without being understood. */
final class StoreBlocks {
  private StoreBlocks() {}

  /** Returns the number of records. */
  static long write(Snapshot snapshot, BackupWriter out) throws IOException {
    long records = 0;
    for (Space space : Space.values()) {
      var blocks = new BlockBuffer(out, Block.Kind.RECORDS, new Encoder().number(space.code()));
      List<KeyValue> page = snapshot.read(space, Bytes.EMPTY, BlockBuffer.BLOCK_BYTES);
      while (!page.isEmpty()) {
        for (KeyValue record : page) {
          blocks.add(new Encoder().bytes(record.key()).bytes(record.value()));
        }
        Bytes next = page.get(page.size() - 1).key().successor();
        page = snapshot.read(space, next, BlockBuffer.BLOCK_BYTES);
      }
      records += blocks.finish();
    }
    return records;
  }

  static void load(Block block, Storage storage) {
    Decoder in = new Decoder(Bytes.wrap(block.body()), "block of records");
    Space space = in.oneOf(Space.values(), Space::code);
    storage.publish(List.of(), in.end(in.list(item -> new Write(space, in.bytes(), in.bytes()))));
  }
}
