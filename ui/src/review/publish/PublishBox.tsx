import { AlertIcon, CheckIcon, ClockIcon, SyncIcon, XIcon } from "@primer/octicons-react";
import { useState, type ReactNode } from "react";
import { CommitLink } from "../../components/inline";
import { ErrorNotice } from "../../components/states";
import { count } from "../../format";
import { tally } from "../checks/CheckList";
import { hasCode } from "../revisions";
import { Conflicts } from "./Conflicts";
import { Effects } from "./Effects";
import { ProposalChecks } from "./ProposalChecks";
import { Status } from "./Status";
import type { Proposal } from "./useProposal";

interface Props {
  proposal: Proposal;
  /** Pins the target at its latest commit. */
  onUpdateTarget: () => void;
  /** When they are shown elsewhere on the page. */
  areChecksHidden?: boolean;
  /** Says that the source has moved, next to the button. */
  sourceNotice?: ReactNode;
}

/** Whether an operation can go ahead, what stands in its way, and its button. */
export function PublishBox({ proposal, onUpdateTarget, areChecksHidden, sourceNotice }: Props) {
  const { operation, verdict, publishing, targetMove, isOutdated } = proposal;
  const { kind, target } = operation;
  const [edited, setEdited] = useState<string>();
  const message = edited ?? operation.message ?? "";
  const result = verdict.isError ? undefined : verdict.data;
  const isReady = result?.state === "ready" && !verdict.isFetching && !isOutdated;
  const checkAgain = () => {
    publishing.reset();
    if (targetMove) onUpdateTarget();
    else void verdict.refetch();
  };
  const isExplained = (error: Error | null) =>
    hasCode(error, "BRANCH_MOVED") && (isOutdated || Boolean(sourceNotice));
  const error = verdict.error ?? publishing.error;
  const effects = result && <Effects entries={result.entries} sides={proposal.sides} />;
  return (
    <section
      className={`box publish ${isReady ? "ready" : ""}`}
      aria-label={`The ${kind}`}
      aria-busy={verdict.isFetching}
    >
      <Headline
        proposal={proposal}
        action={
          <button
            type="button"
            className="button"
            disabled={verdict.isFetching || publishing.isPending}
            onClick={checkAgain}
          >
            <SyncIcon /> Check again
          </button>
        }
      />
      {result?.warnings.map((warning) => (
        <p key={warning} className="publish-line">
          <AlertIcon className="octicon text-warning" /> {warning}
        </p>
      ))}
      <Conflicts proposal={proposal} />
      {result && result.checks.length > 0 && !areChecksHidden && (
        <ProposalChecks proposal={proposal} />
      )}
      {result &&
        result.entries.length > 0 &&
        (kind === "merge" ? (
          <details>
            <summary>What happens on {target.name}</summary>
            {effects}
          </details>
        ) : (
          effects
        ))}
      {result?.state !== "nothing" && (
        <form
          className="publish-form"
          onSubmit={(event) => {
            event.preventDefault();
            proposal.publish(message.trim() || undefined);
          }}
        >
          {sourceNotice}
          <ErrorNotice error={isExplained(error) ? null : error} />
          <div className="row wrap">
            <textarea
              className="grow"
              aria-label="Commit message"
              placeholder="Commit message (optional)"
              rows={Math.min(message.split("\n").length, 8)}
              value={message}
              onChange={(event) => setEdited(event.target.value)}
            />
            <button className="button primary" disabled={!isReady || publishing.isPending}>
              <span className="truncate">
                {publishing.isPending ? "Publishing…" : operation.label}
              </span>
            </button>
          </div>
        </form>
      )}
    </section>
  );
}

function Headline({ proposal, action }: { proposal: Proposal; action: ReactNode }) {
  const { verdict, targetMove, isOutdated } = proposal;
  const { kind, target, wording } = proposal.operation;
  if (targetMove === null) {
    return <Status icon={AlertIcon} tone="danger" title={`${target.name} has been deleted`} />;
  }
  if (isOutdated && targetMove) {
    return (
      <Status icon={AlertIcon} tone="warning" title={`${target.name} has moved`} action={action}>
        It is now at <CommitLink id={targetMove} />. Check again, to see what this {kind} would
        discard now.
      </Status>
    );
  }
  if (verdict.isFetching || verdict.isPending) {
    return (
      <Status icon={ClockIcon} title={`Trying the ${kind}…`} action={action}>
        A dry run looks for conflicts and runs the checks of {target.name}.
      </Status>
    );
  }
  if (verdict.isError) {
    return (
      <Status
        icon={AlertIcon}
        tone="danger"
        title={`The ${kind} could not be tried`}
        action={action}
      />
    );
  }
  const { state, checks, conflicts, preview } = verdict.data;
  const since = targetMove && ` ${target.name} has moved since the page was opened.`;
  switch (state) {
    case "nothing":
      return (
        <Status icon={CheckIcon} title={`Nothing to ${kind}`} action={action}>
          It would not change {target.name}.{since}
        </Status>
      );
    case "conflicted":
      return (
        <Status
          icon={AlertIcon}
          tone="danger"
          title={`${count(conflicts.length, "conflict")} with ${target.name}`}
          action={action}
        >
          {wording && "Choose a side for each table. "}Checks run once no conflict is left.{since}
        </Status>
      );
    case "refused": {
      const hasFailed = checks.some(({ status }) => status === "failed");
      return (
        <Status
          icon={hasFailed ? XIcon : ClockIcon}
          tone={hasFailed ? "danger" : "warning"}
          title={hasFailed ? `Checks block this ${kind}` : "Checks are waiting for a result"}
          action={action}
        >
          No conflicts. Checks: {tally(checks)}
          {preview && (
            <>
              , on the preview <CommitLink id={preview} />
            </>
          )}
          .{since}
        </Status>
      );
    }
    case "ready":
      return (
        <Status icon={CheckIcon} tone="success" title={`Ready to ${kind}`} action={action}>
          No conflicts.{" "}
          {checks.length > 0 ? `Checks: ${tally(checks)}.` : `${target.name} has no checks.`}
          {since}
        </Status>
      );
  }
}
