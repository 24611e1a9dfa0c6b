import { FileDiffIcon, SearchIcon } from "@primer/octicons-react";
import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { api, reply, type Schemas } from "../../api/client";
import { usePaged, type Paged } from "../../api/queries";
import { EmptyState, ErrorState, Loading } from "../../components/states";
import { useParam } from "../../paths";
import { EntryCard } from "./EntryCard";
import type { Range } from "./range";
import "./changes.css";

const PAGE_SIZE = 50;
const FILTER_FROM = 6;
const CARD_PIXELS = { open: 240, closed: 62 };

type Entry = Schemas["EntryDiff"];

export function useChanges({ from, to }: Range): Paged<Entry> {
  return usePaged(["review", "diff", from, to], (pageToken, signal) =>
    reply(
      api.GET("/api/v1/diff", {
        params: { query: { from, to, pageToken, limit: PAGE_SIZE } },
        signal,
      }),
    ),
  );
}

function keyOf(entry: Entry | undefined): string {
  return `${entry?.id} ${entry?.change}`;
}

/** A card for each changed table. Only those in sight are drawn, and only they ask for rows. */
export function Changes({ range, changes }: { range: Range; changes: Paged<Entry> }) {
  const { items, query } = changes;
  const [filter = "", setFilter] = useParam("q");
  const entries = useMemo(
    () => items.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase())),
    [items, filter],
  );
  const [areOpen, setOpen] = useState(true);
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set());

  const list = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    // The merge box above grows and shrinks without a render here.
    const observer = new ResizeObserver(() =>
      setTop(Math.round((list.current?.getBoundingClientRect().top ?? 0) + window.scrollY)),
    );
    observer.observe(document.body);
    return () => observer.disconnect();
  }, []);
  const virtualizer = useWindowVirtualizer({
    count: entries.length,
    estimateSize: () => (areOpen ? CARD_PIXELS.open : CARD_PIXELS.closed),
    getItemKey: useCallback((index: number) => keyOf(entries[index]), [entries]),
    overscan: 3,
    scrollMargin: top,
  });
  const cards = virtualizer.getVirtualItems();

  const { fetchNextPage, data } = query;
  const wantsMore =
    (cards.at(-1)?.index ?? -1) >= entries.length - 1 &&
    query.hasNextPage &&
    !query.isFetching &&
    !query.isError;
  useEffect(() => {
    if (wantsMore) void fetchNextPage();
  }, [wantsMore, fetchNextPage, data]);

  return (
    <div>
      {(filter || items.length >= FILTER_FROM) && (
        <div className="row changes-tools">
          <input
            type="search"
            className="grow"
            aria-label="Filter changed tables"
            placeholder="Filter changed tables"
            value={filter}
            onChange={(event) => setFilter(event.target.value, { replace: true })}
          />
          <button
            type="button"
            className="button"
            onClick={() => {
              setOpen(!areOpen);
              setToggled(new Set());
            }}
          >
            {areOpen ? "Collapse all" : "Expand all"}
          </button>
        </div>
      )}
      <div ref={list} className="changes" style={{ height: virtualizer.getTotalSize() }}>
        {cards.map(({ index, start }) => {
          const entry = entries[index] as Entry;
          const key = keyOf(entry);
          const toggle = () => {
            const next = new Set(toggled);
            if (!next.delete(key)) next.add(key);
            setToggled(next);
          };
          return (
            <div
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              style={{ top: start - top }}
            >
              <EntryCard
                entry={entry}
                range={range}
                isOpen={areOpen !== toggled.has(key)}
                onToggle={toggle}
              />
            </div>
          );
        })}
      </div>
      {query.isError ? (
        <ErrorState error={query.error} retry={query.hasNextPage ? fetchNextPage : query.refetch} />
      ) : query.isPending || query.isFetchingNextPage || wantsMore ? (
        <Loading />
      ) : items.length === 0 ? (
        <EmptyState icon={FileDiffIcon} title="No table changed" />
      ) : (
        entries.length === 0 && <EmptyState icon={SearchIcon} title="No changed table matches" />
      )}
    </div>
  );
}
