import { SearchIcon } from "@primer/octicons-react";
import { useMemo } from "react";
import { Link } from "wouter";
import { api, reply } from "../api/client";
import { usePaged } from "../api/queries";
import { CommitLink, Time } from "../components/inline";
import { PagedList } from "../components/PagedList";
import { EmptyState } from "../components/states";
import { formatNumber, revisionLabel, subjectOf } from "../format";
import { paths } from "../paths";
import { CheckMark } from "./CheckMark";
import { GraphCell, ROW_HEIGHT } from "./GraphCell";
import { BUNDLE, LaneLayout, MAX_LANES, type GraphRow } from "./lanes";
import { RefLabels } from "./RefLabels";
import { useRefsByCommit } from "./useRefsByCommit";

const FIRST_PAGE = 50;
const LATER_PAGES = 500;
/** Neighbours in a filtered log need not be parent and child, so no line joins them. */
const UNCONNECTED: GraphRow = { lane: 0, incoming: [], outgoing: [], passing: [] };

interface Props {
  rev: string;
  table: string | undefined;
  author: string | undefined;
}

export function CommitList({ rev, table, author }: Props) {
  const log = usePaged(["log", "history", rev, table, author], (pageToken, signal) => {
    const query = { rev, table, author, pageToken, limit: pageToken ? LATER_PAGES : FIRST_PAGE };
    return reply(api.GET("/api/v1/log", { params: { query }, signal }));
  });
  const labels = useRefsByCommit(rev);
  // A head determines its whole log, so a layout holds for as long as the head is the same.
  const head = table || author ? undefined : log.items[0]?.id;
  const layout = useMemo(() => (head ? new LaneLayout() : undefined), [head])?.extend(log.items);
  const total = log.items.length;
  const isComplete = !log.query.hasNextPage;

  return (
    <section className="box" aria-label="Log">
      <div className="box-header">
        <h2>
          {total === 0
            ? "Commits"
            : `${formatNumber(total)}${isComplete ? "" : "+"} commit${total === 1 && isComplete ? "" : "s"}`}
        </h2>
        <span className="grow muted">
          on {revisionLabel(rev)}
          {table && (
            <>
              {" that changed "}
              <Link href={paths.table({ rev, name: table })} className="plain">
                {table}
              </Link>
            </>
          )}
          {author && ` by “${author}”`}
        </span>
        {layout && layout.width > BUNDLE && (
          <span className="muted small">
            The dotted line stands for all lanes beyond {MAX_LANES}.
          </span>
        )}
        {total > 0 && labels.isPartial && (
          <span className="muted small">Not every branch and tag is labelled.</span>
        )}
      </div>
      <PagedList
        paged={log}
        label="Commits"
        rowHeight={ROW_HEIGHT}
        empty={
          <EmptyState icon={SearchIcon} title="No commits match">
            <p>Try another author or table, or another branch.</p>
          </EmptyState>
        }
      >
        {(commit, index) => (
          <>
            <GraphCell
              row={layout?.rows[index] ?? UNCONNECTED}
              width={layout?.width ?? 1}
              isMerge={commit.parents.length > 1}
            />
            <div className="row grow log-summary">
              <Link
                href={paths.commit(commit.id, rev)}
                className="plain truncate"
                title={subjectOf(commit.message)}
              >
                {subjectOf(commit.message).trim() || "No message"}
              </Link>
              <CheckMark commit={commit} />
              <RefLabels refs={labels.byCommit.get(commit.id) ?? []} />
            </div>
            <Link
              href={paths.history({ rev, table, author: commit.author })}
              className="log-author muted truncate"
              title={`Show only commits by ${commit.author}`}
            >
              {commit.author}
            </Link>
            <span className="log-time muted truncate">
              <Time value={commit.time} />
            </span>
            <CommitLink id={commit.id} rev={rev} />
          </>
        )}
      </PagedList>
    </section>
  );
}
