import { useQuery } from "@tanstack/react-query";
import { api, reply, type Schemas } from "../api/client";
import { count, formatBytes } from "../format";

export type Job = Schemas["Job"];

const POLL_MILLIS = 500;

export const KINDS: Record<string, string> = {
  gc: "Garbage collection",
  compact: "Compaction",
  expire: "Snapshot expiry",
  verify: "Verification",
  "expire-branches": "Branch expiry",
};

export function titleOf({ kind, table, branch }: Job | Schemas["Schedule"]): string {
  return [KINDS[kind] ?? kind, table && `of ${table}`, branch && `on ${branch}`]
    .filter(Boolean)
    .join(" ");
}

export function isActive({ state }: Job): boolean {
  return state === "queued" || state === "running";
}

export function amount({ files, bytes }: Schemas["FileAmount"]): string {
  return `${count(files, "file")} (${formatBytes(bytes)})`;
}

/** Follows a job until it ends. */
export function useJob(id: string) {
  return useQuery({
    queryKey: ["job", id],
    queryFn: ({ signal }) => reply(api.GET("/api/v1/job", { params: { query: { id } }, signal })),
    refetchInterval: ({ state }) =>
      state.data && isActive(state.data) && !state.error ? POLL_MILLIS : false,
  });
}

/** A job's result in one line. */
export function outcomeOf({ result, dryRun }: Job): string | undefined {
  const { gc, compact, expire, verify, expireBranches } = result ?? {};
  if (gc)
    return gc.freed.files === 0
      ? "No file to free"
      : `${dryRun ? "Would free" : "Freed"} ${amount(gc.freed)}`;
  if (compact) {
    if (compact.rewritten.files === 0) return "No data file to rewrite";
    return dryRun
      ? `Would rewrite ${amount(compact.rewritten)}`
      : `Rewrote ${amount(compact.rewritten)} as ${amount(compact.added)}`;
  }
  if (expire)
    return `${dryRun ? "Would remove" : "Removed"} ${count(expire.expiredSnapshots, "snapshot")} of ${expire.expiredSnapshots + expire.keptSnapshots}`;
  if (verify)
    return verify.problemCount === 0
      ? "Found no problem"
      : `Found ${count(verify.problemCount, "problem")}`;
  return expireBranches && `Deleted ${count(expireBranches.count, "branch", "branches")}`;
}
