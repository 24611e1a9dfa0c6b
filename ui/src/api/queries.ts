import {
  QueryClient,
  useInfiniteQuery,
  useMutation,
  useQuery,
  type QueryKey,
  type UseInfiniteQueryResult,
} from "@tanstack/react-query";
import { useMemo } from "react";
import { api, ApiFailure, reply } from "./client";

const MAX_RETRIES = 4;

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 5000,
      // A page must not change under a reviewer who looks at another window.
      refetchOnWindowFocus: false,
      networkMode: "always",
      retry: (failures, error) =>
        error instanceof ApiFailure && error.status === 429 && failures < MAX_RETRIES,
    },
    mutations: { networkMode: "always" },
  },
});

/** A list that is fetched a page at a time. */
export interface Paged<T> {
  items: T[];
  query: UseInfiniteQueryResult;
}

export function usePaged<T>(
  queryKey: QueryKey,
  fetchPage: (
    pageToken: string | undefined,
    signal: AbortSignal,
  ) => Promise<{ items: T[]; nextPageToken?: string }>,
  options: { enabled?: boolean; refetchInterval?: number | false } = {},
): Paged<T> {
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam, signal }) => fetchPage(pageParam, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextPageToken,
    // Coming back to a list that was scrolled far would fetch all of its pages again.
    gcTime: 0,
    ...options,
  });
  const items = useMemo(() => query.data?.pages.flatMap((page) => page.items) ?? [], [query.data]);
  return { items, query };
}

/** A change on the server. Even one that failed may have had its effect, so all is fetched again. */
export function useWrite<T, V = void>(
  write: (value: V) => Promise<T>,
  onDone?: (result: T) => void,
) {
  return useMutation({
    mutationFn: write,
    onSuccess: onDone,
    onSettled: () => void queryClient.invalidateQueries(),
    // A result can be a secret.
    gcTime: 0,
  });
}

export function useServerInfo() {
  return useQuery({
    queryKey: ["info"],
    queryFn: () => reply(api.GET("/api/v1/info")),
    staleTime: "static",
  });
}

/** Pages are shown only once this is known. */
export function useDefaultBranch(): string {
  return useServerInfo().data?.defaultBranch ?? "main";
}

/** The commit that a revision names. Pin a page to its id, so that all its parts fit together. */
export function useCommit(rev: string) {
  return useQuery({
    queryKey: ["commit", rev],
    queryFn: ({ signal }) =>
      reply(api.GET("/api/v1/commit", { params: { query: { rev } }, signal })),
  });
}
