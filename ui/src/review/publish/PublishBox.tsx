import { AlertIcon, SyncIcon } from "@primer/octicons-react";
import { useState, type ReactNode } from "react";
import { ErrorNotice } from "../../components/states";
import { hasCode } from "../revisions";
import { Conflicts } from "./Conflicts";
import { Effects } from "./Effects";
import { Headline } from "./Headline";
import { ProposalChecks } from "./ProposalChecks";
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
