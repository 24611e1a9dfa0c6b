package io.moraine.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.format.rows.DataException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A file's characters. Bytes that its encoding does not have are an error, never a replacement. */
final class TextFile {
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
  private static final String ENCODING_HINT =
      "Name its encoding, as with --encoding windows-1251 or --encoding shift_jis.";
  private static final int BUFFER_BYTES = 64 << 10;

  /** The longer ones first, as that of UTF-32LE starts with that of UTF-16LE. */
  private static final List<String> MARKED_ENCODINGS =
      List.of("UTF-32LE", "UTF-32BE", "UTF-8", "UTF-16LE", "UTF-16BE");

  private final Origin origin;
  private Charset encoding = UTF_8;
  private int markBytes;
  private boolean isSettled;
  private boolean isGuessed;

  /** The file turned out not to be UTF-8. What was read of it so far must be read again. */
  static final class EncodingChanged extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  TextFile(Origin origin, byte[] head, @Nullable Charset given) {
    this.origin = origin;
    for (String name : MARKED_ENCODINGS) {
      byte[] mark = "\ufeff".getBytes(Charset.forName(name));
      if (!isSettled
          && head.length >= mark.length
          && Arrays.equals(head, 0, mark.length, mark, 0, mark.length)) {
        settle(Charset.forName(name));
        markBytes = mark.length;
      }
    }
    if (!isSettled) {
      Optional.ofNullable(given).or(() -> unmarkedUtf16(head)).ifPresent(this::settle);
    }
  }

  Origin origin() {
    return origin;
  }

  Charset encoding() {
    return encoding;
  }

  /** Present if the encoding was a guess. */
  Optional<String> note() {
    return isGuessed ? Optional.of(origin.name() + " is read as Windows-1252") : Optional.empty();
  }

  /** Its first characters, up to a count. */
  String head(int count) {
    try (Reader reader = open(read -> {})) {
      StringBuilder text = new StringBuilder();
      char[] buffer = new char[Math.min(count, BUFFER_BYTES)];
      for (int read = 0; read >= 0 && text.length() < count; read = reader.read(buffer)) {
        text.append(buffer, 0, read);
      }
      return text.substring(0, Math.min(count, text.length()));
    } catch (IOException e) {
      RuntimeException failure = explain(e);
      if (failure instanceof EncodingChanged) {
        return head(count);
      }
      throw failure;
    }
  }

  Reader open(LongConsumer onBytes) throws IOException {
    return new InputStreamReader(openBytes(onBytes), encoding.newDecoder());
  }

  /** What to throw when reading failed. */
  RuntimeException explain(IOException failure) {
    try {
      if (!(failure instanceof CharacterCodingException)) {
        return origin.unreadable(failure);
      } else if (!isSettled && looksLikeWindows1252()) {
        settle(WINDOWS_1252);
        isGuessed = true;
        return new EncodingChanged();
      }
      return new DataException(
          "%s: the bytes there are not %s".formatted(origin.place(lineOfBadBytes()), encoding),
          "The file is damaged, cut short or in another encoding. " + ENCODING_HINT);
    } catch (IOException e) {
      return origin.unreadable(e);
    }
  }

  private void settle(Charset found) {
    encoding = found;
    isSettled = true;
  }

  private InputStream openBytes(LongConsumer onBytes) throws IOException {
    InputStream in = origin.open(onBytes);
    in.skipNBytes(markBytes);
    return in;
  }

  /** Separators and most headers are ASCII, so every other byte is zero. */
  private static Optional<Charset> unmarkedUtf16(byte[] head) {
    int[] zeros = new int[2];
    for (int at = 0; at < head.length; at++) {
      zeros[at % 2] += head[at] == 0 ? 1 : 0;
    }
    if (Math.max(zeros[0], zeros[1])
        <= Math.max(head.length / 8, 10 * Math.min(zeros[0], zeros[1]))) {
      return Optional.empty();
    }
    return Optional.of(zeros[0] > zeros[1] ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE);
  }

  /**
   * Any bytes decode as Windows-1252, so this looks at how they lie. Western text has its accented
   * letters among plain ones; other scripts fill whole words with high bytes, and UTF-8 pairs them.
   */
  private boolean looksLikeWindows1252() throws IOException {
    long high = 0;
    long inLongRuns = 0;
    long asUtf8 = 0;
    int run = 0;
    int previous = 0;
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream in = openBytes(read -> {})) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        for (int at = 0; at < count; at++) {
          int next = buffer[at] & 0xff;
          run = next < 0x80 ? 0 : run + 1;
          high += Math.min(run, 1);
          inLongRuns += run == 3 ? 3 : run > 3 ? 1 : 0;
          // The first bytes of Latin letters and of punctuation in UTF-8, before a later byte.
          asUtf8 +=
              (next & 0xc0) == 0x80
                      && (previous == 0xc2
                          || previous == 0xc3
                          || (previous == 0xe2 && next == 0x80))
                  ? 1
                  : 0;
          previous = next;
        }
      }
    }
    return asUtf8 == 0 && inLongRuns * 3 < high;
  }

  private long lineOfBadBytes() throws IOException {
    CharsetDecoder decoder = encoding.newDecoder();
    ByteBuffer bytes = ByteBuffer.allocate(BUFFER_BYTES);
    CharBuffer chars = CharBuffer.allocate(2 * BUFFER_BYTES);
    long line = 1;
    try (InputStream in = openBytes(read -> {})) {
      while (true) {
        int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
        bytes.position(bytes.position() + Math.max(0, count)).flip();
        CoderResult result = decoder.decode(bytes, chars, count < 0);
        line += chars.flip().chars().filter(c -> c == '\n').count();
        if (result.isError() || count < 0) {
          return line;
        }
        chars.clear();
        bytes.compact();
      }
    }
  }
}
