import { useQuery } from "@tanstack/react-query";
import { api, ApiFailure, reply, type Schemas } from "../api/client";

export const MAX_PAGE = 1000;

/** What a page shows. All of its parts read `commit`, so they fit together while a branch moves. */
export interface Place {
  /** As in the URL, for links: absent on the default branch. */
  rev: string | undefined;
  revision: string;
  commit: Schemas["Commit"];
}

export function fetchEntries(
  query: { rev: string; namespace?: string; depth?: number; search?: string; pageToken?: string },
  signal: AbortSignal,
) {
  return reply(
    api.GET("/api/v1/entries", { params: { query: { ...query, limit: MAX_PAGE } }, signal }),
  );
}

/** The branch or tag of this name, or null for any other kind of revision. */
export function useNamedRef(name: string) {
  return useQuery({
    queryKey: ["browse", "ref", name],
    queryFn: async ({ signal }) => {
      if (/[@~]|^[0-9a-f]{64}$/i.test(name)) return null;
      try {
        return await reply(api.GET("/api/v1/ref", { params: { query: { name } }, signal }));
      } catch (error) {
        // The start of a commit id looks like a name.
        if (error instanceof ApiFailure && [403, 404].includes(error.status)) return null;
        throw error;
      }
    },
  });
}

export function useNeedsToken() {
  return useQuery({
    queryKey: ["browse", "needs-token"],
    queryFn: async ({ signal }) =>
      (await reply(api.GET("/api/v1/sign-in", { signal }))).mode !== "none",
    staleTime: Infinity,
  });
}

/** What each tab of a table or view is given. */
export interface TabProps {
  place: Place;
  table: Schemas["Description"];
}
