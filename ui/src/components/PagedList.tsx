import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import type { Paged } from "../api/queries";
import { ErrorState, Loading } from "./states";

const OVERSCAN_ROWS = 15;

interface Props<T> {
  paged: Paged<T>;
  label: string;
  /** In pixels, and the same for every row. */
  rowHeight: number;
  empty: ReactNode;
  children: (item: T, index: number) => ReactNode;
}

/** A list of any length that scrolls with the page. It draws the rows in sight, and fetches ahead of them. */
export function PagedList<T>({
  paged: { items, query },
  label,
  rowHeight,
  empty,
  children,
}: Props<T>) {
  const list = useRef<HTMLUListElement>(null);
  const [top, setTop] = useState(0);
  // What stands above the list can change its height with any render.
  // eslint-disable-next-line react-hooks/exhaustive-deps
  useLayoutEffect(() =>
    setTop(
      Math.round(
        (list.current?.getBoundingClientRect().top ?? 0) + (list.current ? window.scrollY : 0),
      ),
    ),
  );
  const rows = useWindowVirtualizer({
    count: items.length,
    estimateSize: () => rowHeight,
    overscan: OVERSCAN_ROWS,
    scrollMargin: top,
  }).getVirtualItems();

  const wantsMore =
    (rows.at(-1)?.index ?? -1) >= items.length - 1 &&
    query.hasNextPage &&
    !query.isFetching &&
    !query.isError;
  const { fetchNextPage, data } = query;
  useEffect(() => {
    if (wantsMore) void fetchNextPage();
  }, [wantsMore, fetchNextPage, data]);

  return (
    <>
      {items.length > 0 && (
        <ul
          ref={list}
          className="paged-list"
          aria-label={label}
          style={{ height: items.length * rowHeight }}
        >
          {rows.map(({ index }) => (
            <li
              key={index}
              aria-posinset={index + 1}
              aria-setsize={query.hasNextPage ? -1 : items.length}
              style={{ top: index * rowHeight, height: rowHeight }}
            >
              {children(items[index] as T, index)}
            </li>
          ))}
        </ul>
      )}
      {query.isError ? (
        <ErrorState error={query.error} retry={query.hasNextPage ? fetchNextPage : query.refetch} />
      ) : query.isPending || query.isFetchingNextPage || wantsMore ? (
        <Loading />
      ) : (
        items.length === 0 && empty
      )}
    </>
  );
}
