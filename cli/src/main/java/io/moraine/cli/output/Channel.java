package io.moraine.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Standard output or standard error: always UTF-8, whatever the locale. */
public final class Channel {
  /** Whether styles are shown. */
  public enum Colour {
    ON,
    OFF
  }

  /** What is at the other end. */
  public enum Device {
    TERMINAL,
    FILE_OR_PIPE
  }

  private final OutputStream stream;
  private final Device device;
  private final Colour colour;
  private @Nullable IOException failure;

  public Channel(OutputStream stream, Colour colour) {
    this(stream, colour, colour == Colour.ON ? Device.TERMINAL : Device.FILE_OR_PIPE);
  }

  public Channel(OutputStream stream, Colour colour, Device device) {
    this.device = device;
    this.stream = new BufferedOutputStream(stream);
    this.colour = colour;
  }

  void print(Line line) {
    printVerbatim(styled(line) + "\n");
  }

  String styled(Line line) {
    return colour == Colour.ON ? line.coloured() : line.toString();
  }

  boolean isTerminal() {
    return device == Device.TERMINAL;
  }

  /** A failure is kept, not thrown, so that a command's effects never depend on its reader. */
  void printVerbatim(String text) {
    try {
      if (failure == null) {
        stream.write(text.getBytes(UTF_8));
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  void flush() {
    try {
      if (failure == null) {
        stream.flush();
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  boolean isOpen() {
    return failure == null;
  }

  /** Why output was lost, unless its reader simply left, as {@code head} does. */
  Optional<IOException> failure() {
    return Optional.ofNullable(failure).filter(e -> !isBrokenPipe(e));
  }

  // Java tells a broken pipe only by a translated message, so break one to learn the wording.
  private static boolean isBrokenPipe(IOException failure) {
    try {
      Pipe pipe = Pipe.open();
      pipe.source().close();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        sink.write(ByteBuffer.allocate(1));
      }
      return false;
    } catch (IOException e) {
      return Objects.equals(e.getMessage(), failure.getMessage());
    }
  }
}
