package io.moraine.versionstore.storage;

import io.moraine.versionstore.encoding.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Long scans, a page at a time. They see every record that is there from their start to their end.
 */
public final class Scans {
  private static final int FIRST_PAGE = 8;
  private static final int MAX_PAGE = 1024;

  private Scans() {}

  public static Stream<KeyValue> of(Storage storage, Space space, Bytes prefix) {
    return from(storage, space, prefix, prefix);
  }

  /** The records with a prefix, from a key on. */
  public static Stream<KeyValue> from(Storage storage, Space space, Bytes prefix, Bytes start) {
    return StreamSupport.stream(
        new Spliterators.AbstractSpliterator<KeyValue>(Long.MAX_VALUE, Spliterator.ORDERED) {
          private Iterator<KeyValue> page = Collections.emptyIterator();
          private @Nullable Bytes from = start;
          private int limit = FIRST_PAGE;

          @Override
          public boolean tryAdvance(Consumer<? super KeyValue> action) {
            if (!page.hasNext() && from != null) {
              List<KeyValue> found = storage.scan(space, prefix, from, limit);
              from = found.size() < limit ? null : found.get(limit - 1).key().successor();
              limit = Math.min(MAX_PAGE, 4 * limit);
              page = found.iterator();
            }
            if (!page.hasNext()) {
              return false;
            }
            action.accept(page.next());
            return true;
          }
        },
        false);
  }

  /** Passes items on in lists of a bounded size, and returns how many there were. */
  public static <T> long inBatches(Stream<T> items, Consumer<List<T>> action) {
    long count = 0;
    List<T> batch = new ArrayList<>();
    for (Iterator<T> rest = items.iterator(); rest.hasNext(); ) {
      batch.add(rest.next());
      count++;
      if (batch.size() == MAX_PAGE || !rest.hasNext()) {
        action.accept(List.copyOf(batch));
        batch.clear();
      }
    }
    return count;
  }
}
