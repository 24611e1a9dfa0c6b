import { GitBranchIcon, GitCompareIcon } from "@primer/octicons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, reply } from "../api/client";
import { Time } from "../components/inline";
import { EmptyState, Loaded } from "../components/states";
import { revisionLabel } from "../format";
import { paths } from "../paths";

const LOOKED_AT = 1000;
const SUGGESTED = 10;

/** Before a head is chosen: the branches that moved last. */
export function CompareStart({ base }: { base: string }) {
  const branches = useQuery({
    queryKey: ["review", "branches"],
    queryFn: ({ signal }) =>
      reply(
        api.GET("/api/v1/refs", {
          params: { query: { type: "branch", limit: LOOKED_AT } },
          signal,
        }),
      ),
  });
  return (
    <div className="box">
      <EmptyState icon={GitCompareIcon} title="Choose what to review">
        <p>
          Pick a branch, tag or commit as the head, to see the tables and rows that it would change
          on {revisionLabel(base)}.
        </p>
      </EmptyState>
      <Loaded query={branches}>
        {({ items }) => {
          const recent = items
            .filter(({ name }) => name !== base)
            .sort((one, other) => Date.parse(other.updatedAt) - Date.parse(one.updatedAt))
            .slice(0, SUGGESTED);
          return (
            <ul className="review-list" aria-label="Branches to review">
              {recent.map(({ name, updatedAt }) => (
                <li key={name} className="row">
                  <GitBranchIcon className="octicon muted" />
                  <Link className="plain truncate" href={paths.compare({ base, head: name })}>
                    {name}
                  </Link>
                  <span className="grow" />
                  <span className="muted small">
                    <Time value={updatedAt} />
                  </span>
                </li>
              ))}
              {recent.length === 0 && (
                <li>
                  <p className="muted">
                    There is no other branch yet. <Link href={paths.branches()}>Create one</Link>,
                    write to it, and come back.
                  </p>
                </li>
              )}
            </ul>
          );
        }}
      </Loaded>
    </div>
  );
}
