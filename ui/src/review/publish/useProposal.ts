import { useMutation, useQuery } from "@tanstack/react-query";
import type { Schemas } from "../../api/client";
import { queryClient } from "../../api/queries";
import { hasCode, TIPS, useMove } from "../revisions";
import { useUrlQuery } from "../../components/useUrlQuery";
import type { Operation, Side, Sides } from "./operations";

const NO_SIDES: Sides = { ours: [], theirs: [] };

/** What the server says that an operation would do. */
export interface Verdict {
  state: "ready" | "nothing" | "conflicted" | "refused";
  entries: Schemas["MergedEntry"][];
  conflicts: Schemas["Conflict"][];
  checks: Schemas["CheckResult"][];
  warnings: string[];
  preview?: string;
}

function verdictOf({ outcome, entries, warnings, checks = [] }: Schemas["MergeResult"]): Verdict {
  const isIdle = outcome === "already-merged" || outcome === "unchanged";
  return { state: isIdle ? "nothing" : "ready", entries, conflicts: [], checks, warnings };
}

/** Conflicts and failed checks are answers. Any other refusal stays an error. */
function refusalOf(error: unknown): Verdict {
  if (hasCode(error, "MERGE_CONFLICT") || hasCode(error, "CHECKS_FAILED")) {
    const { entries = [], conflicts = [], checks = [], preview } = error.body;
    const state = error.body.code === "MERGE_CONFLICT" ? "conflicted" : "refused";
    return { state, entries, conflicts, checks, warnings: [], preview };
  }
  if (hasCode(error, "BRANCH_MOVED") || hasCode(error, "REF_NOT_FOUND")) {
    void queryClient.invalidateQueries({ queryKey: TIPS });
  }
  throw error;
}

function requestOf({ kind, target }: Operation, sides: Sides) {
  const choices = (["ours", "theirs"] as const).flatMap((side) =>
    sides[side].map((name) => [name, side] as const),
  );
  // What replaces a whole table would also discard the commits that reach the target unseen.
  const discards = kind === "restore" || choices.length > 0;
  return {
    resolutions: choices.length > 0 ? Object.fromEntries(choices) : undefined,
    expectedTarget: discards ? target.commit : undefined,
  };
}

/** A dry run that fails stores a preview and fires webhooks, so only the reader repeats one. */
function dryRun(operation: Operation, sides: Sides) {
  const { kind, target, identity, send } = operation;
  return {
    queryKey: ["review", "dry-run", kind, target.name, target.commit, identity, sides],
    queryFn: () =>
      send({ ...requestOf(operation, sides), dryRun: true }).then(verdictOf, refusalOf),
    enabled: target.type === "branch",
    staleTime: Infinity,
  } as const;
}

export type Proposal = ReturnType<typeof useProposal>;

/** An operation with the sides that the URL chooses: its dry run, and the way to publish it. */
export function useProposal(operation: Operation, onPublished: (commit: string) => void) {
  const { params, replace } = useUrlQuery();
  const theirs = params.getAll("theirs");
  const sides: Sides = operation.wording
    ? { ours: params.getAll("ours").filter((name) => !theirs.includes(name)), theirs }
    : NO_SIDES;
  const request = requestOf(operation, sides);
  // A settled conflict is no longer reported, and is known from the run without sides.
  const plain = useQuery(dryRun(operation, NO_SIDES));
  const chosen = dryRun(operation, sides);
  const verdict = useQuery(chosen);
  const targetMove = useMove(operation.target);

  const publish = useMutation({
    mutationFn: async (message: string | undefined) => {
      const answer = await operation.send({ ...request, message }).catch(refusalOf);
      const latest = "outcome" in answer ? verdictOf(answer) : answer;
      if ("outcome" in answer && latest.state === "ready") return answer.commit;
      queryClient.setQueryData(chosen.queryKey, latest);
      return undefined;
    },
    onSuccess: (commit) => {
      // Its own dry run is spent, and belongs to a commit that the target has left.
      if (commit)
        void queryClient.invalidateQueries({
          predicate: ({ queryKey }) => queryKey[1] !== "dry-run",
        });
    },
  });

  return {
    operation,
    sides,
    verdict,
    conflicts: [...(plain.data?.conflicts ?? []), ...(verdict.data?.conflicts ?? [])],
    targetMove,
    /** The target has moved from under an operation that would discard its new commits. */
    isOutdated: request.expectedTarget !== undefined && targetMove !== undefined,
    publishing: publish,
    publish: (message: string | undefined) =>
      publish.mutate(message, { onSuccess: (commit) => void (commit && onPublished(commit)) }),
    choose: (name: string, side: Side | undefined) => {
      const names = (of: Side) =>
        [...sides[of].filter((other) => other !== name), ...(of === side ? [name] : [])].sort();
      publish.reset();
      replace({ ours: names("ours"), theirs: names("theirs") });
    },
  };
}
