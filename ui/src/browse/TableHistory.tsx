import { HistoryIcon } from "@primer/octicons-react";
import { useMemo, useState } from "react";
import { Link } from "wouter";
import { api, reply } from "../api/client";
import { usePaged } from "../api/queries";
import { CommitLink, Time } from "../components/inline";
import { PagedList } from "../components/PagedList";
import { EmptyState } from "../components/states";
import { count, subjectOf } from "../format";
import { paths } from "../paths";
import { Chart } from "./Chart";
import { MEASURES, TotalCells, TotalTitles } from "./entries";
import { MAX_PAGE, type TabProps } from "./queries";

const ROW_HEIGHT = 56;

export function TableHistory({ place, table: { entry } }: TabProps) {
  const query = { rev: place.commit.id, table: entry.name, limit: MAX_PAGE };
  const paged = usePaged(["browse", "versions", query], (pageToken, signal) =>
    reply(
      api.GET("/api/v1/table-versions", { params: { query: { ...query, pageToken } }, signal }),
    ),
  );
  const versions = useMemo(() => paged.items.toReversed(), [paged.items]);
  // Counted from the newest, so that it stays on its version when older ones arrive.
  const [stepsBack, setStepsBack] = useState(0);
  const newest = versions.length - 1;
  const isTable = entry.kind === "table";
  return (
    <>
      {isTable && versions.length > 0 && (
        <div className="charts">
          {MEASURES.map((measure) => (
            <Chart
              key={measure.key}
              measure={measure}
              versions={versions}
              cursor={Math.max(newest - stepsBack, 0)}
              onMove={(cursor) => setStepsBack(newest - cursor)}
            />
          ))}
        </div>
      )}
      {isTable && paged.query.hasNextPage && (
        <div className="row">
          <span className="muted">
            The charts show the newest {count(versions.length, "version")}.
          </span>
          <button
            type="button"
            className="button small"
            disabled={paged.query.isFetching}
            onClick={() => void paged.query.fetchNextPage()}
          >
            Add older ones
          </button>
        </div>
      )}
      <div className="box">
        <div className="box-header totals-header">
          <div className="row grow">
            <h2>Versions</h2>
            <Link href={paths.history({ rev: place.rev, table: entry.name })} className="small">
              Show in the commit graph
            </Link>
          </div>
          {isTable && <TotalTitles />}
        </div>
        <PagedList
          paged={paged}
          label="Versions"
          rowHeight={ROW_HEIGHT}
          empty={<EmptyState icon={HistoryIcon} title="No versions to show" />}
        >
          {({ commit, ...totals }) => (
            <>
              <div className="grow">
                <div className="truncate" title={commit.message}>
                  {subjectOf(commit.message)}
                </div>
                <div className="row small muted version-byline">
                  <CommitLink id={commit.id} rev={place.rev} />
                  <span className="truncate">
                    {commit.author}, <Time value={commit.time} />
                  </span>
                </div>
              </div>
              {isTable && <TotalCells totals={totals} />}
            </>
          )}
        </PagedList>
      </div>
    </>
  );
}
