import type { ReactNode } from "react";
import { api, reply, type Schemas } from "../../api/client";
import { usePaged } from "../../api/queries";
import { CommitLink, Time } from "../../components/inline";
import { ErrorState, Loading } from "../../components/states";
import { CheckList, tally } from "./CheckList";

const PAGE_SIZE = 50;

interface Props {
  of: { commit: string } | { branch: string };
  /** Keeps the runs that checked this commit's way into the branch. */
  source?: string;
  empty?: ReactNode;
}

/** Recorded runs of checks, the newest first. */
export function CheckRuns({ of, source, empty }: Props) {
  const { items, query } = usePaged<Schemas["CheckRun"]>(
    ["review", "check-runs", of],
    (pageToken, signal) =>
      reply(
        api.GET("/api/v1/check-runs", {
          params: { query: { ...of, pageToken, limit: PAGE_SIZE } },
          signal,
        }),
      ),
  );
  if (query.isPending) return <Loading lines={1} />;
  if (query.isError) return <ErrorState error={query.error} retry={query.refetch} />;
  const runs = items.filter((run) => source === undefined || run.source === source);
  if (runs.length === 0 && !query.hasNextPage) return empty;
  return (
    <section className="box check-runs" aria-label="Check runs">
      <div className="box-header">
        <h2>Check runs</h2>
      </div>
      {runs.map((run, index) => (
        <details key={index} open={index === 0 && "commit" in of}>
          <summary>
            <b>{tally(run.checks)}</b>{" "}
            <span className="muted">
              · {run.outcome} for {run.branch} · {run.author}, <Time value={run.time} />
            </span>
          </summary>
          <CheckList checks={run.checks} />
          {"branch" in of && (
            <p className="review-more muted small">
              Checked on <CommitLink id={run.commit} />
            </p>
          )}
        </details>
      ))}
      {query.hasNextPage && (
        <div className="review-more">
          <button
            type="button"
            className="button small"
            disabled={query.isFetching}
            onClick={() => void query.fetchNextPage()}
          >
            Look for older runs
          </button>
        </div>
      )}
    </section>
  );
}
