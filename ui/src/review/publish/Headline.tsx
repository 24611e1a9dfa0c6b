import { AlertIcon, CheckIcon, ClockIcon, XIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { CommitLink } from "../../components/inline";
import { count } from "../../format";
import { tally } from "../checks/CheckList";
import { Status } from "./Status";
import type { Proposal } from "./useProposal";

/** Says in a line whether an operation can go ahead. */
export function Headline({ proposal, action }: { proposal: Proposal; action: ReactNode }) {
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
  const settled = proposal.conflicts.length > 0 ? "No conflict is left." : "No conflicts.";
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
          {settled} Checks: {tally(checks)}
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
          {settled}{" "}
          {checks.length > 0 ? `Checks: ${tally(checks)}.` : `${target.name} has no checks.`}
          {since}
        </Status>
      );
  }
}
