import type { Schemas } from "../../api/client";
import { CodeBlock, CommitLink } from "../../components/inline";
import { CheckList } from "../checks/CheckList";
import { command } from "../command";
import type { Proposal } from "./useProposal";

/** A dry run's checks, with the commands for those that the server cannot run. */
export function ProposalChecks({ proposal }: { proposal: Proposal }) {
  const { checks = [], preview } = proposal.verdict.data ?? {};
  const advice = ({ kind, name }: Schemas["CheckResult"]) =>
    kind === "sql" ? (
      <>
        <p>The server runs no SQL. Run the query with this command, then check again.</p>
        <CodeBlock
          label={`command for ${name}`}
          code={proposal.operation.checkCommand(proposal.sides)}
        />
      </>
    ) : (
      kind === "external" &&
      preview && (
        <>
          <p>
            Run the tool on the preview <CommitLink id={preview} />, report <code>--passed</code> or{" "}
            <code>--failed</code>, then check again.
          </p>
          <CodeBlock
            label={`command for ${name}`}
            code={command("check report", [name], { preview, passed: true })}
          />
        </>
      )
    );
  return <CheckList checks={checks} advice={advice} />;
}
