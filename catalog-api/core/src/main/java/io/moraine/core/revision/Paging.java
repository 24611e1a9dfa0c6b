package io.moraine.core.revision;

import io.moraine.core.error.CatalogException;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which page of a list is wanted. A token is opaque to clients, and safe in a URL. */
public record Paging(int limit, @Nullable String token) {
  public static final Paging ALL = new Paging(Integer.MAX_VALUE - 1, null);

  /** How many names one page of a search looks at. */
  private static final int MAX_SEARCHED = 20_000;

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

  /**
   * Takes a page of the wanted items, which ends early after a long search. The token may name an
   * item that is not wanted, so the stream must hold nothing that is hidden from the caller.
   */
  public <T> Result<T> search(
      Stream<T> items, Predicate<T> wanted, Function<T, Encoder> positionOf) {
    List<T> found = new ArrayList<>();
    AtomicInteger searched = new AtomicInteger();
    // An iterator would read a flat-mapped stream far ahead.
    Optional<T> next =
        items
            .filter(
                item -> {
                  if (searched.getAndIncrement() == Math.max(MAX_SEARCHED, limit)) {
                    return true;
                  } else if (!wanted.test(item)) {
                    return false;
                  } else if (found.size() == limit) {
                    return true;
                  }
                  found.add(item);
                  return false;
                })
            .findFirst();
    return new Result<>(List.copyOf(found), next.map(positionOf).map(Paging::tokenOf).orElse(null));
  }

  public static CatalogException invalidToken() {
    return CatalogException.invalid("The page token is not one that this list gave out");
  }
}
