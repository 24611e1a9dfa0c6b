package io.moraine.client;

import io.moraine.client.api.Page;
import io.moraine.client.api.PageRequest;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;

/** The items of a paged list. It fetches the first page at once, and others when they are read. */
final class Pages<T> extends Spliterators.AbstractSpliterator<T> {
  private final Function<PageRequest, Page<T>> list;
  private final PageRequest first;
  private Page<T> page;
  private int position;

  Pages(Function<PageRequest, Page<T>> list, PageRequest first) {
    super(Long.MAX_VALUE, ORDERED | NONNULL);
    this.list = list;
    this.first = first;
    page = list.apply(first);
  }

  @Override
  public boolean tryAdvance(Consumer<? super T> action) {
    while (position == page.items().size()) {
      String token = page.nextPageToken();
      if (token == null) {
        return false;
      }
      page = list.apply(first.withPageToken(token));
      position = 0;
    }
    action.accept(page.items().get(position++));
    return true;
  }
}
