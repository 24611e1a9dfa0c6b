package io.moraine.core.entry;

import io.moraine.format.metadata.Totals;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import java.util.Map;
import java.util.UUID;

/**
 * One version of a namespace, table or view. It is its id; its name is only where it stands now.
 *
 * @param change the record of the change that made this version
 */
public record Entry(EntryKind kind, UUID id, Name name, UUID change, Content content) {
  private static final int FORMAT_VERSION = 1;
  private static final int DROPPED = 0;
  private static final int PROPERTIES = 1;
  private static final int METADATA = 2;

  /** Follows from the name, so that two branches that create a namespace create the same one. */
  public static UUID namespaceId(Name name) {
    return UUID.nameUUIDFromBytes(Keys.ofName(EntryKind.NAMESPACE, name).array());
  }

  public static Entry decode(Bytes bytes) {
    Decoder in = Decoder.versioned(bytes, "entry", FORMAT_VERSION);
    return in.end(
        new Entry(
            in.oneOf(EntryKind.values(), EntryKind::code),
            in.uuid(),
            Name.decode(in),
            in.uuid(),
            decodeContent(in)));
  }

  private static Content decodeContent(Decoder in) {
    return switch (in.oneOf(new Integer[] {DROPPED, PROPERTIES, METADATA}, code -> code)) {
      case DROPPED -> Content.DROPPED;
      case PROPERTIES -> new Content.Properties(in.textMap());
      default ->
          new Content.Metadata(
              in.text(),
              in.optional(Decoder::fixed),
              new Totals(
                  in.optional(Decoder::number),
                  in.optional(Decoder::number),
                  in.optional(Decoder::number),
                  in.optional(Decoder::number)));
    };
  }

  public Bytes encode() {
    Encoder out =
        Encoder.versioned(FORMAT_VERSION)
            .number(kind.code())
            .uuid(id)
            .list(name.parts(), Encoder::text)
            .uuid(change);
    if (content instanceof Content.Properties properties) {
      out.number(PROPERTIES).textMap(properties.values());
    } else if (content instanceof Content.Metadata metadata) {
      Totals totals = metadata.totals();
      out.number(METADATA)
          .text(metadata.location())
          .optional(metadata.snapshotId(), Encoder::fixed)
          .optional(totals.rows(), Encoder::number)
          .optional(totals.dataFiles(), Encoder::number)
          .optional(totals.deleteFiles(), Encoder::number)
          .optional(totals.bytes(), Encoder::number);
    } else {
      out.number(DROPPED);
    }
    return out.toBytes();
  }

  public boolean isLive() {
    return !(content instanceof Content.Dropped);
  }

  /** Of a live table or view. */
  public String metadataLocation() {
    return ((Content.Metadata) content).location();
  }

  /** Of a live namespace. */
  public Map<String, String> properties() {
    return ((Content.Properties) content).values();
  }

  public Bytes nameKey() {
    return Keys.ofName(kind, name);
  }

  /** Whether both are dropped, or hold the same under the same name. */
  public boolean isSameStateAs(Entry other) {
    return content.equals(other.content) && (!isLive() || name.equals(other.name));
  }
}
