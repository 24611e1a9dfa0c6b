import { ChevronDownIcon, ChevronRightIcon } from "@primer/octicons-react";
import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useMemo, useRef, useState, type KeyboardEvent } from "react";
import { Link } from "wouter";
import { dottedName } from "../format";
import { entryPath, KindIcon } from "./entries";
import type { Place } from "./queries";
import { rowKey, useTreeRows, type Tree, type TreeRow } from "./useTreeRows";

const ROW_HEIGHT = 30;
const INDENT = 14;
const ROWS_PER_PAGE_KEY = 15;

// Following a row can mount the tree anew, and the row should keep the focus all the same.
let followed: string | undefined;

function focusActiveRow(tree: HTMLElement | null) {
  tree?.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
}

export interface Selection {
  kind: "namespace" | "table";
  parts: string[];
}

export function NamespaceTree({ place, selection }: { place: Place; selection: Selection }) {
  const { kind, parts } = selection;
  const tree = useTreeRows(place.commit.id, kind === "table" ? parts.slice(0, -1) : parts);
  return tree.rows.length === 0 ? (
    <p className="muted">No namespaces</p>
  ) : (
    <Rows tree={tree} rev={place.rev} selected={rowKey(kind, dottedName(parts))} />
  );
}

/** Where a key takes the focus, as in ARIA's tree pattern. Left and right also fold and unfold. */
function follow(key: string, at: number, row: TreeRow, tree: Tree): number | undefined {
  const { rows } = tree;
  switch (key) {
    case "ArrowDown":
      return at + 1;
    case "ArrowUp":
      return at - 1;
    case "PageDown":
      return at + ROWS_PER_PAGE_KEY;
    case "PageUp":
      return at - ROWS_PER_PAGE_KEY;
    case "Home":
      return 0;
    case "End":
      return rows.findLastIndex(({ entry }) => entry);
    case "ArrowRight":
      if (row.entry && row.isOpen === false) tree.open(row.entry.name);
      return rows[at + 1]?.parent === row.entry?.name && row.isOpen ? at + 1 : at;
    case "ArrowLeft":
      if (row.entry && row.isOpen) {
        tree.close(row.entry.name);
        return at;
      }
      return row.level === 1
        ? at
        : rows.findIndex((other) => other.key === rowKey("namespace", row.parent));
  }
  if (key.length > 1) return undefined;
  const starts = ({ entry }: TreeRow) =>
    entry?.path.at(-1)?.toLowerCase().startsWith(key.toLowerCase());
  const below = rows.findIndex((other, index) => index > at && starts(other));
  const found = below < 0 ? rows.findIndex(starts) : below;
  return found < 0 ? undefined : found;
}

/** Apart from the tree's queries, so that scrolling renders only this. */
function Rows({ tree, rev, selected }: { tree: Tree; rev: string | undefined; selected: string }) {
  const { rows, loadMore } = tree;
  const scroller = useRef<HTMLDivElement>(null);
  const [focused, setFocused] = useState<{ row: TreeRow; index: number }>();
  const selectedAt = useMemo(() => rows.findIndex(({ key }) => key === selected), [rows, selected]);
  const activeAt = useMemo(() => {
    if (!focused) return Math.max(selectedAt, 0);
    // Children that arrive take the place of the row that stood for them.
    const at = focused.row.entry ? rows.findIndex(({ key }) => key === focused.row.key) : -1;
    return at < 0 ? Math.min(focused.index, rows.length - 1) : at;
  }, [rows, focused, selectedAt]);

  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: ROWS_PER_PAGE_KEY,
    // The row that has the focus stays in the document when it is scrolled out of sight.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), activeAt])].sort((one, other) => one - other),
  });
  const drawn = virtualizer.getVirtualItems();

  const unfinished = drawn.map(({ index }) => rows[index]).find((row) => row?.nextPageToken);
  useEffect(() => {
    if (unfinished?.nextPageToken) loadMore(unfinished.parent, unfinished.nextPageToken);
  }, [unfinished, loadMore]);

  const revealed = useRef<string>(undefined);
  useEffect(() => {
    if (selectedAt < 0 || revealed.current === selected) return;
    revealed.current = selected;
    virtualizer.scrollToIndex(selectedAt);
    // After the shell, which focuses each new page.
    if (followed === selected) setTimeout(() => focusActiveRow(scroller.current));
    followed = undefined;
  }, [selected, selectedAt, virtualizer]);

  // The focus follows a key, and the children that replace a focused row of waiting.
  const wasKeyPressed = useRef(false);
  useEffect(() => {
    const isLost = focused && !focused.row.entry && document.activeElement === document.body;
    if (wasKeyPressed.current || isLost) focusActiveRow(scroller.current);
    wasKeyPressed.current = false;
  }, [rows, focused]);

  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[activeAt];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const wanted = follow(event.key, activeAt, row, tree);
    if (wanted === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(wanted, rows.length - 1));
    wasKeyPressed.current = true;
    setFocused({ row: rows[index] ?? row, index });
  };

  return (
    <div className="tree" ref={scroller}>
      <div role="tree" aria-label="Namespaces" style={{ height: rows.length * ROW_HEIGHT }}>
        {drawn.map(({ index }) => {
          const row = rows[index];
          if (!row) return null;
          const { entry, isOpen, failed } = row;
          const shared = {
            "aria-level": row.level,
            tabIndex: index === activeAt ? 0 : -1,
            style: {
              top: index * ROW_HEIGHT,
              height: ROW_HEIGHT,
              paddingLeft: (row.level - 1) * INDENT,
            },
            onKeyDown,
            onFocus: () => setFocused({ row, index }),
          };
          if (!entry) {
            return (
              <button
                key={row.key}
                {...shared}
                type="button"
                role="treeitem"
                aria-selected={false}
                aria-busy={!failed}
                className={failed ? "text-danger" : "muted"}
                title={failed?.error?.message}
                onClick={() => void failed?.refetch()}
              >
                <span className="tree-toggle" />
                <span className="truncate">{failed ? "Not loaded. Try again" : "Loading…"}</span>
              </button>
            );
          }
          const Chevron = isOpen ? ChevronDownIcon : ChevronRightIcon;
          return (
            <Link
              key={row.key}
              {...shared}
              href={entryPath(entry, rev)}
              role="treeitem"
              aria-selected={index === selectedAt}
              aria-expanded={isOpen}
              aria-posinset={row.position}
              aria-setsize={row.siblings}
              title={entry.name}
              onClick={(event) => {
                const isToggle =
                  isOpen !== undefined &&
                  (event.target as Element).closest(".tree-toggle") !== null;
                if (isToggle) event.preventDefault();
                else followed = row.key;
                if (isToggle && isOpen) tree.close(entry.name);
                else if (isOpen === false) tree.open(entry.name);
              }}
            >
              <span className="tree-toggle">{isOpen !== undefined && <Chevron size={12} />}</span>
              <KindIcon kind={entry.kind} />
              <span className="truncate">{entry.path.at(-1)}</span>
            </Link>
          );
        })}
      </div>
    </div>
  );
}
