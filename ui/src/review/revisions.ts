import { useQuery } from "@tanstack/react-query";
import { api, ApiFailure, reply, type Schemas } from "../api/client";

const WATCH_MILLIS = 15_000;

export const TIPS = ["review", "tip"] as const;

/** A revision, held at the commit that it named when the page opened. */
export interface Pinned {
  name: string;
  commit: string;
  /** Absent for a commit id, a time or an ancestor. */
  type?: Schemas["RefType"];
}

export function hasCode(error: unknown, code: string): error is ApiFailure {
  return error instanceof ApiFailure && error.body.code === code;
}

async function findRef(name: string, signal: AbortSignal): Promise<Schemas["Ref"] | null> {
  try {
    return await reply(api.GET("/api/v1/ref", { params: { query: { name } }, signal }));
  } catch (error) {
    if (hasCode(error, "REF_NOT_FOUND") || hasCode(error, "INVALID_REQUEST")) return null;
    throw error;
  }
}

/** Only `refetch` moves the pin: no write elsewhere changes what is under review. */
export function usePinned(name: string) {
  return useQuery({
    queryKey: ["review", "pin", name],
    queryFn: async ({ signal }): Promise<Pinned> => {
      const ref = await findRef(name, signal);
      if (ref) return { name, commit: ref.commit, type: ref.type };
      const query = { rev: name };
      const { id } = await reply(api.GET("/api/v1/commit", { params: { query }, signal }));
      return { name, commit: id };
    },
    staleTime: "static",
    gcTime: 0,
  });
}

/** Where a ref is now, or null if there is none of that name. */
export function useTip(name: string) {
  return useQuery({
    queryKey: [...TIPS, name],
    queryFn: ({ signal }) => findRef(name, signal),
    refetchInterval: WATCH_MILLIS,
    refetchOnWindowFocus: "always",
    gcTime: 0,
  });
}

/** The commit at which a pinned ref stands now if that is another, or null if the ref is gone. */
export function useMove(pinned: Pinned): string | null | undefined {
  const { data } = useQuery({
    // A tip that was read before the pin moved must not pass for news.
    queryKey: [...TIPS, pinned.name, pinned.commit],
    queryFn: async ({ signal }) => (await findRef(pinned.name, signal))?.commit ?? null,
    enabled: pinned.type !== undefined,
    refetchInterval: WATCH_MILLIS,
    refetchOnWindowFocus: "always",
    gcTime: 0,
  });
  return data === pinned.commit ? undefined : data;
}

/** Whether garbage collection has left a commit's state readable. */
export async function isRetained(rev: string, signal: AbortSignal): Promise<boolean> {
  try {
    await reply(api.GET("/api/v1/commit", { params: { query: { rev } }, signal }));
    return true;
  } catch (error) {
    if (hasCode(error, "PAST_RETENTION")) return false;
    throw error;
  }
}
