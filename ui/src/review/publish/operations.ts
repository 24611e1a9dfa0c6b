import { api, reply, type Schemas } from "../../api/client";
import { revisionLabel, shortId } from "../../format";
import { command } from "../command";
import type { Pinned } from "../revisions";

export type Side = Schemas["Side"];

/** The names for which each side was chosen. */
export type Sides = Record<Side, string[]>;

interface Request {
  dryRun?: boolean;
  expectedTarget?: string;
  resolutions?: Record<string, Side>;
  message?: string;
}

/** A merge, a revert or a restore: one commit on a branch, which may conflict and is checked. */
export interface Operation {
  kind: "merge" | "revert" | "restore";
  target: Pinned;
  /** Whatever else decides the result. */
  identity: unknown[];
  /** The words on the button. */
  label: string;
  /** Without one, the server words the message. */
  message?: string;
  send: (request: Request) => Promise<Schemas["MergeResult"]>;
  /** The command that runs and reports its SQL checks, and publishes nothing. */
  checkCommand: (sides: Sides) => string;
  /** The words for a conflict's two commits and choices. A restore has no choice. */
  wording?: Record<Side, { commit: string; choice: string; loss: string }>;
}

/** A source that is a ref must still be at its pinned commit. */
export function merge(source: Pinned, target: Pinned): Operation {
  const from = revisionLabel(source.name);
  return {
    kind: "merge",
    target,
    identity: [source.commit],
    label: `Merge ${shortId(source.commit)} into ${target.name}`,
    message: `Merge ${from} into ${target.name}`,
    send: (request) => {
      const body = {
        ...request,
        source: source.type && !request.dryRun ? source.name : source.commit,
        expectedSource: source.commit,
        target: target.name,
      };
      return reply(api.POST("/api/v1/merges", { body }));
    },
    checkCommand: (sides) => command("audit", [source.commit], { into: target.name, ...sides }),
    wording: {
      ours: {
        commit: `On ${target.name}`,
        choice: `Keep the version of ${target.name}`,
        loss: `Discards all that ${from} did to it.`,
      },
      theirs: {
        commit: `On ${from}`,
        choice: `Take the version of ${from}`,
        loss: `Discards all that ${target.name} did to it since they parted.`,
      },
    },
  };
}

export function revert(commit: string, target: Pinned): Operation {
  return {
    kind: "revert",
    target,
    identity: [commit],
    label: `Revert on ${target.name}`,
    send: (request) =>
      reply(api.POST("/api/v1/reverts", { body: { ...request, commit, target: target.name } })),
    checkCommand: (sides) =>
      command("revert", [commit], { ref: target.name, "dry-run": true, ...sides }),
    wording: {
      ours: {
        commit: "Came later",
        choice: "Leave it as it is",
        loss: "This commit’s change to it is not undone.",
      },
      theirs: {
        commit: "To be undone",
        choice: "Put back the version from before this commit",
        loss: "Also discards every later change to it.",
      },
    },
  };
}

export function restore(from: string, tables: string[] | "all", target: Pinned): Operation {
  const scope = tables === "all" ? { all: true as const } : { tables };
  return {
    kind: "restore",
    target,
    identity: [from, tables],
    label: `Restore on ${target.name}`,
    send: ({ dryRun, expectedTarget, message }) => {
      const body = { dryRun, expectedTarget, message, from, target: target.name, ...scope };
      return reply(api.POST("/api/v1/restores", { body }));
    },
    checkCommand: () =>
      command("restore", scope.tables ?? [], {
        all: scope.all,
        from,
        ref: target.name,
        "dry-run": true,
      }),
  };
}
