package io.moraine.core.revision;

import io.moraine.core.error.CatalogException;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which page of a list is wanted. A token is opaque to clients, and safe in a URL. */
public record Paging(int limit, @Nullable String token) {
  public static final Paging ALL = new Paging(Integer.MAX_VALUE - 1, null);

  /** One page; the token is null on the last. */
  public record Result<T>(List<T> items, @Nullable String nextToken) {
    public <R> Result<R> map(Function<T, R> mapper) {
      return new Result<>(items.stream().map(mapper).toList(), nextToken);
    }
  }

  public static String tokenOf(Encoder position) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(position.toBytes().array());
  }

  /** Reads the position that the token holds; empty on the first page. */
  public <P> Optional<P> position(Function<Decoder, P> reader) {
    if (token == null || token.isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          reader.apply(
              new Decoder(Bytes.wrap(Base64.getUrlDecoder().decode(token)), "page token")));
    } catch (IllegalArgumentException | CorruptRecordException e) {
      throw invalidToken();
    }
  }

  /** Takes a page from a stream; the token holds the position of the first item left over. */
  public <T> Result<T> take(Stream<T> items, Function<T, Encoder> positionOf) {
    List<T> taken = items.limit(limit + 1L).toList();
    return taken.size() <= limit
        ? new Result<>(taken, null)
        : new Result<>(taken.subList(0, limit), tokenOf(positionOf.apply(taken.get(limit))));
  }

  public static CatalogException invalidToken() {
    return CatalogException.invalid("The page token is not one that this list gave out");
  }
}
