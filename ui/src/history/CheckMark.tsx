import { AlertIcon, CheckCircleFillIcon, SkipIcon } from "@primer/octicons-react";
import type { Schemas } from "../api/client";

/** How a commit passed its branch's checks, by the summary that it carries: "2 passed, 1 skipped". */
export function CheckMark({ commit }: { commit: Schemas["Commit"] }) {
  const { checks, override } = commit.properties;
  if (override !== undefined) {
    return (
      <span className="badge warning" title={checks ? `${override} (${checks})` : override}>
        <AlertIcon size={12} />
        Overridden
      </span>
    );
  }
  if (!checks) return null;
  const label = `Checks: ${checks}`;
  const hasPassed = /^\d+ passed/.test(checks);
  return (
    <span
      className={hasPassed ? "check-mark text-success" : "check-mark muted"}
      role="img"
      aria-label={label}
      title={label}
    >
      {hasPassed ? <CheckCircleFillIcon size={14} /> : <SkipIcon size={14} />}
    </span>
  );
}
