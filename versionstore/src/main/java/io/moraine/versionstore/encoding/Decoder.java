package io.moraine.versionstore.encoding;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Encoder} wrote, and throws {@link CorruptRecordException} on all else. */
public final class Decoder {
  private final ByteBuffer buffer;
  private final String recordName;

  public Decoder(Bytes bytes, String recordName) {
    this.buffer = ByteBuffer.wrap(bytes.array());
    this.recordName = recordName;
  }

  /** Starts on a record, which must have this version of its format. */
  public static Decoder versioned(Bytes bytes, String recordName, int formatVersion) {
    Decoder in = new Decoder(bytes, recordName);
    long found = in.number();
    if (found != formatVersion) {
      throw in.corrupt("has the unknown format version " + found);
    }
    return in;
  }

  public long number() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      require(1);
      byte next = buffer.get();
      value |= (next & 0x7FL) << shift;
      // The encoder ends no longer number with a zero, and has one bit left for a tenth byte.
      if ((next == 0 && shift > 0) || (next > 1 && shift == Long.SIZE - 1)) {
        break;
      } else if (next >= 0) {
        return value;
      }
    }
    throw corrupt("holds an overlong number");
  }

  /** A number that must be from 0 to {@code max}. */
  public long numberUpTo(long max) {
    long value = number();
    if (value < 0 || value > max) {
      throw corrupt("holds a number that is out of range");
    }
    return value;
  }

  public long fixed() {
    require(Long.BYTES);
    return buffer.getLong();
  }

  public Bytes raw(long length) {
    require(length);
    byte[] value = new byte[(int) length];
    buffer.get(value);
    return Bytes.wrap(value);
  }

  public Bytes bytes() {
    return raw(number());
  }

  public String text() {
    Bytes bytes = bytes();
    String text = bytes.asUtf8();
    // Bad bytes become U+FFFD, so only a text with one needs a second look.
    if (text.indexOf('\uFFFD') >= 0 && !Bytes.utf8(text).equals(bytes)) {
      throw corrupt("holds text that is not UTF-8");
    }
    return text;
  }

  public Hash hash() {
    return new Hash(raw(Hash.LENGTH));
  }

  public UUID uuid() {
    return new UUID(fixed(), fixed());
  }

  /** The choice whose stored code comes next. */
  public <T> T oneOf(T[] choices, ToIntFunction<T> codeOf) {
    long code = number();
    for (T choice : choices) {
      if (codeOf.applyAsInt(choice) == code) {
        return choice;
      }
    }
    throw corrupt("holds the unknown code " + code);
  }

  public <T> @Nullable T optional(Function<Decoder, T> reader) {
    return numberUpTo(1) == 0 ? null : reader.apply(this);
  }

  public <T> List<T> list(Function<Decoder, T> reader) {
    long count = number();
    require(count);
    List<T> values = new ArrayList<>((int) count);
    for (long i = 0; i < count; i++) {
      values.add(reader.apply(this));
    }
    return Collections.unmodifiableList(values);
  }

  public Map<String, String> textMap() {
    NavigableMap<String, String> map = new TreeMap<>();
    for (Map.Entry<String, String> pair : list(in -> Map.entry(in.text(), in.text()))) {
      if (map.ceilingKey(pair.getKey()) != null) {
        throw corrupt("holds keys that are out of order");
      }
      map.put(pair.getKey(), pair.getValue());
    }
    return Collections.unmodifiableMap(map);
  }

  /** Builds a value whose constructor checks it. A refusal is damage, and no fault of a request. */
  public <T> T valid(String what, Supplier<T> constructor) {
    try {
      return constructor.get();
    } catch (CorruptRecordException e) {
      throw e;
    } catch (RuntimeException e) {
      CorruptRecordException damage = corrupt("holds an invalid " + what);
      damage.initCause(e);
      throw damage;
    }
  }

  /** Passes on what was decoded, once the record is known to hold nothing more. */
  public <T> T end(T decoded) {
    if (buffer.hasRemaining()) {
      throw corrupt("goes on past its end");
    }
    return decoded;
  }

  private void require(long length) {
    if (length < 0 || length > buffer.remaining()) {
      throw corrupt("ends too early");
    }
  }

  /** The problem continues the sentence "A stored commit". */
  public CorruptRecordException corrupt(String problem) {
    return new CorruptRecordException("A stored %s %s".formatted(recordName, problem));
  }
}
