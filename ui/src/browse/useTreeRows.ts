import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { useCallback, useEffect, useMemo, useState } from "react";
import type { Schemas } from "../api/client";
import { dottedName } from "../format";
import type { Entry } from "./entries";
import { fetchEntries } from "./queries";

const ROOT = "";

type PageResult = UseQueryResult<Schemas["PageEntry"]>;

/** Each open namespace, with the tokens of the further pages that were asked for. */
type Opened = ReadonlyMap<string, readonly string[]>;

export interface TreeRow {
  key: string;
  level: number;
  parent: string;
  /** Absent in the row that stands for children that have not arrived. */
  entry?: Entry;
  position?: number;
  /** -1 until the last page has arrived. */
  siblings?: number;
  isOpen?: boolean;
  nextPageToken?: string;
  failed?: PageResult;
}

export interface Tree {
  rows: TreeRow[];
  open: (namespace: string) => void;
  close: (namespace: string) => void;
  loadMore: (namespace: string, pageToken: string) => void;
}

// The tree is mounted anew on the way from a namespace to a table, and must not fold up then.
let remembered: { commit: string; opened: Opened } | undefined;

export function rowKey(kind: "namespace" | "table", name: string): string {
  return `${kind} ${name}`;
}

function withOpen(opened: Opened, namespaces: string[]): Opened {
  const closed = namespaces.filter((namespace) => !opened.has(namespace));
  return closed.length === 0
    ? opened
    : new Map([...opened, ...closed.map((namespace) => [namespace, []] as const)]);
}

function flatten(pagesOf: Map<string, PageResult[]>): TreeRow[] {
  const rows: TreeRow[] = [];
  const addChildren = (parent: string, level: number) => {
    const pages = pagesOf.get(parent) ?? [];
    const entries = pages.flatMap((page) => page.data?.items ?? []);
    const last = pages.at(-1);
    const nextPageToken = last?.data?.nextPageToken;
    const isWhole = Boolean(last?.data) && !nextPageToken;
    const siblings = isWhole ? entries.length : -1;
    entries.forEach((entry, index) => {
      const isOpen = entry.kind === "namespace" ? pagesOf.has(entry.name) : undefined;
      const key = rowKey(entry.kind === "namespace" ? "namespace" : "table", entry.name);
      rows.push({ key, level, parent, entry, position: index + 1, siblings, isOpen });
      if (isOpen) addChildren(entry.name, level + 1);
    });
    if (!isWhole) {
      const failed = last?.isError ? last : undefined;
      rows.push({ key: `more ${parent}`, level, parent, nextPageToken, failed });
    }
  };
  addChildren(ROOT, 1);
  return rows;
}

/** The visible rows of one commit's tree. The namespaces down to `revealed` get opened. */
export function useTreeRows(commit: string, revealed: string[]): Tree {
  const way = [ROOT, ...revealed.map((_, at) => dottedName(revealed.slice(0, at + 1)))];
  const [opened, setOpened] = useState(() =>
    withOpen(remembered?.commit === commit ? remembered.opened : new Map(), way),
  );
  const [shown, setShown] = useState(way.at(-1));
  if (shown !== way.at(-1)) {
    setShown(way.at(-1));
    setOpened(withOpen(opened, way));
  }
  useEffect(() => {
    remembered = { commit, opened };
  }, [commit, opened]);

  const requests = useMemo(
    () =>
      [...opened].flatMap(([namespace, tokens]) =>
        [undefined, ...tokens].map((pageToken) => ({ namespace, pageToken })),
      ),
    [opened],
  );
  const pagesOf = useQueries({
    queries: requests.map(({ namespace, pageToken }) => ({
      queryKey: ["browse", "tree", commit, namespace, pageToken],
      queryFn: ({ signal }: { signal: AbortSignal }) =>
        fetchEntries(
          { rev: commit, namespace: namespace || undefined, depth: 1, pageToken },
          signal,
        ),
      staleTime: Infinity,
    })),
    combine: useCallback(
      (results: PageResult[]) => {
        const pages = new Map<string, PageResult[]>();
        results.forEach((result, at) => {
          const namespace = requests[at]?.namespace ?? ROOT;
          pages.set(namespace, [...(pages.get(namespace) ?? []), result]);
        });
        return pages;
      },
      [requests],
    ),
  });

  return {
    rows: useMemo(() => flatten(pagesOf), [pagesOf]),
    open: (namespace) => setOpened((before) => withOpen(before, [namespace])),
    close: (namespace) =>
      setOpened((before) => new Map([...before].filter(([name]) => name !== namespace))),
    loadMore: useCallback(
      (namespace, pageToken) =>
        setOpened((before) => {
          const tokens = before.get(namespace);
          return !tokens || tokens.includes(pageToken)
            ? before
            : new Map(before).set(namespace, [...tokens, pageToken]);
        }),
      [],
    ),
  };
}
