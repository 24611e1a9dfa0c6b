package io.moraine.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.apache.iceberg.util.ByteBuffers;

/** Bytes as text, with none of them replaced. */
public final class Utf8 {
  private static final char REPLACEMENT = '\ufffd';

  private Utf8() {}

  /** Throws {@link BadValue}. */
  public static String decoded(ByteBuffer bytes) {
    // This is much quicker than a decoder, which is needed only where something may be replaced.
    String text = new String(ByteBuffers.toByteArray(bytes), UTF_8);
    try {
      return text.indexOf(REPLACEMENT) < 0
          ? text
          : UTF_8.newDecoder().decode(bytes.duplicate()).toString();
    } catch (CharacterCodingException e) {
      throw new BadValue("its bytes are not text in UTF-8", null);
    }
  }
}
