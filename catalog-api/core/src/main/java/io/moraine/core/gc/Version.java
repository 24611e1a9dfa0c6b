package io.moraine.core.gc;

import io.moraine.core.entry.EntryKind;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;

/**
 * One version of a table or view, whose files are to be marked.
 *
 * @param holder its index among the run's holders
 * @param label names it and where it was found, for messages
 */
record Version(int holder, EntryKind kind, String location, String label) {
  static Version decode(Decoder in) {
    return new Version((int) in.number(), EntryKind.valueOf(in.text()), in.text(), in.text());
  }

  static void encode(Encoder out, Version version) {
    out.number(version.holder).text(version.kind.name()).text(version.location).text(version.label);
  }
}
