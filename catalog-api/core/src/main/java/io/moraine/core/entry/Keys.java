package io.moraine.core.entry;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import java.util.UUID;

/**
 * The keys of a commit's tree, which are part of the stored format.
 *
 * <pre>
 * 'n' (part 0x01)* 0x00 last  a live namespace
 * 't' (part 0x01)* 0x00 last  a live table or view
 * 'u' uuid                    the name key of a live entry, or a dropped entry itself
 * </pre>
 *
 * <p>So a namespace's children are one range of keys, and all its descendants are another.
 */
public final class Keys {
  static final Bytes IDS = Bytes.utf8("u");

  private Keys() {}

  public static Bytes ofName(EntryKind kind, Name name) {
    return new Encoder()
        .raw(childrenOf(kind, name.parent()))
        .raw(Bytes.utf8(name.last()))
        .toBytes();
  }

  public static Bytes childrenOf(EntryKind kind, Name namespace) {
    return descendantsOf(kind, namespace).successor();
  }

  public static Bytes descendantsOf(EntryKind kind, Name namespace) {
    StringBuilder key = new StringBuilder(kind == EntryKind.NAMESPACE ? "n" : "t");
    namespace.parts().forEach(part -> key.append(part).append('\u0001'));
    return Bytes.utf8(key.toString());
  }

  public static Bytes ofId(UUID id) {
    return new Encoder().raw(IDS).uuid(id).toBytes();
  }

  static UUID idOf(Bytes idKey) {
    Decoder in = new Decoder(idKey, "id key");
    in.raw(IDS.length());
    return in.uuid();
  }

  /** The value under an entry's id key. A name key never starts as an encoded entry does. */
  public static Bytes idValueOf(Entry entry) {
    return entry.isLive() ? entry.nameKey() : entry.encode();
  }

  public static boolean isNameKey(Bytes bytes) {
    return bytes.array()[0] == 'n' || bytes.array()[0] == 't';
  }
}
