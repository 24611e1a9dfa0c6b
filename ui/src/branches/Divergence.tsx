import { useQuery } from "@tanstack/react-query";
import { api, reply, type Schemas } from "../api/client";
import { useDefaultBranch } from "../api/queries";
import { formatNumber } from "../format";

/** A side of the bar is full at 10,000 commits. */
const FULL_AT_DIGITS = 4;

function Side({ commits, side }: { commits: number; side: "behind" | "ahead" }) {
  const share = Math.min(Math.log10(commits + 1) / FULL_AT_DIGITS, 1);
  return (
    <span className={side}>
      {formatNumber(commits)}
      <span className="divergence-bar" style={{ width: `${share * 100}%` }} />
    </span>
  );
}

/** How far a branch is behind and ahead of the default branch. */
export function Divergence({ branch, isInSight }: { branch: Schemas["Ref"]; isInSight: boolean }) {
  const from = useDefaultBranch();
  const { data, error } = useQuery({
    queryKey: ["comparison", "row", from, branch.name, branch.commit],
    queryFn: ({ signal }) =>
      reply(
        api.GET("/api/v1/comparison", { params: { query: { from, to: branch.name } }, signal }),
      ),
    enabled: isInSight,
  });
  if (error) {
    return (
      <span className="muted small" title={error.message}>
        Not known
      </span>
    );
  }
  if (!data) return null;
  const label = `${formatNumber(data.behind)} behind and ${formatNumber(data.ahead)} ahead of ${from}`;
  return (
    <span className="divergence" role="img" aria-label={label} title={label}>
      <Side side="behind" commits={data.behind} />
      <Side side="ahead" commits={data.ahead} />
    </span>
  );
}
