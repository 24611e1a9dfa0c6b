package io.moraine.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.versionstore.encoding.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A parser under test.
 *
 * @param seeds valid inputs, from the product's own encoders where it has any
 * @param accepts false if the parser refuses the input in its documented way. Whatever it throws is
 *     a finding
 */
public record Target(List<byte[]> seeds, Predicate<byte[]> accepts) {
  public static Target ofText(Stream<String> seeds, Predicate<String> accepts) {
    return new Target(
        seeds.map(seed -> seed.getBytes(UTF_8)).toList(),
        input -> accepts.test(new String(input, UTF_8)));
  }

  public static Target ofBytes(Stream<Bytes> seeds, Predicate<Bytes> accepts) {
    return new Target(seeds.map(Bytes::array).toList(), input -> accepts.test(Bytes.wrap(input)));
  }

  /** An input's first byte chooses the target that gets the rest. */
  public static Target anyOf(List<Target> targets) {
    List<byte[]> seeds = new ArrayList<>();
    for (int i = 0; i < targets.size(); i++) {
      for (byte[] seed : targets.get(i).seeds) {
        seeds.add(ByteBuffer.allocate(1 + seed.length).put((byte) i).put(seed).array());
      }
    }
    return new Target(
        seeds,
        input ->
            input.length > 0
                && targets
                    .get(Byte.toUnsignedInt(input[0]) % targets.size())
                    .accepts
                    .test(Arrays.copyOfRange(input, 1, input.length)));
  }
}
