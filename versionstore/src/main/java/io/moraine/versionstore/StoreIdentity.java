package io.moraine.versionstore;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.ref.RefName;
import java.util.UUID;

/** What a store records about itself when it is created. */
public record StoreIdentity(UUID id, RefName defaultBranch) {
  static final Bytes KEY = Bytes.utf8("identity");

  static StoreIdentity decode(Bytes bytes) {
    Decoder in = Decoder.versioned(bytes, "store identity", VersionStore.FORMAT_VERSION);
    return in.end(
        new StoreIdentity(in.uuid(), in.valid("branch name", () -> new RefName(in.text()))));
  }

  Bytes encode() {
    return Encoder.versioned(VersionStore.FORMAT_VERSION)
        .uuid(id)
        .text(defaultBranch.value())
        .toBytes();
  }
}
