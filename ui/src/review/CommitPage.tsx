import { GitCommitIcon, HistoryIcon, TableIcon, UndoIcon } from "@primer/octicons-react";
import { Link } from "wouter";
import type { Schemas } from "../api/client";
import { useCommit, useDefaultBranch } from "../api/queries";
import { CommitLink, CopyButton, Time } from "../components/inline";
import { EmptyState, ErrorState, Loading } from "../components/states";
import { useTitle } from "../components/useTitle";
import { revisionLabel, shortId, subjectOf } from "../format";
import { paths, useParam } from "../paths";
import { Changes, useChanges } from "./changes/Changes";
import type { Range } from "./changes/range";
import { CheckRuns } from "./checks/CheckRuns";
import { hasCode } from "./revisions";
import { UndoPanel } from "./UndoPanel";
import "./review.css";

export default function CommitPage() {
  const defaultBranch = useDefaultBranch();
  const [rev] = useParam("rev");
  const [id = rev ?? defaultBranch] = useParam("id");
  const { data, error, refetch } = useCommit(id);
  useTitle(data ? subjectOf(data.message) : `Commit ${revisionLabel(id)}`);
  if (data) return <Commit key={data.id} commit={data} rev={rev} />;
  return (
    <div className="stack">
      <h1>Commit {revisionLabel(id)}</h1>
      {error ? <ErrorState error={error} retry={refetch} /> : <Loading />}
      {hasCode(error, "PAST_RETENTION") && /^[0-9a-f]{64}$/.test(id) && (
        <CheckRuns of={{ commit: id }} />
      )}
    </div>
  );
}

function Commit({ commit, rev }: { commit: Schemas["Commit"]; rev: string | undefined }) {
  const { id, message, parents } = commit;
  const [action] = useParam("action");
  const body = message.slice(subjectOf(message).length).trim();
  const here = paths.commit(id, rev);
  return (
    <div className="stack">
      <div className="row wrap">
        <h1 className="review-title">{subjectOf(message)}</h1>
        <Link className="button" href={paths.browse({ rev: id })}>
          <TableIcon /> Browse at this commit
        </Link>
        {parents.length > 0 && (
          <Link className="button" href={`${here}&action=revert`}>
            <UndoIcon /> Revert
          </Link>
        )}
        <Link className="button" href={`${here}&action=restore`}>
          <HistoryIcon /> Restore
        </Link>
      </div>
      <div className="box">
        <div className="box-header commit-header">
          <span className="grow">
            <b>{commit.author}</b>{" "}
            <span className="muted">
              committed <Time value={commit.time} /> · {new Date(commit.time).toLocaleString()}
            </span>
          </span>
          {parents.length > 0 && (
            <span className="muted">{parents.length > 1 ? "parents" : "parent"}</span>
          )}
          {parents.map((parent) => (
            <CommitLink key={parent} id={parent} rev={rev} />
          ))}
          <span className="muted">commit</span>
          <span className="mono">{shortId(id)}</span>
          <CopyButton text={id} label="Copy the commit’s id" />
        </div>
        {(body || Object.keys(commit.properties).length > 0) && (
          <div className="box-body stack">
            {body && <p className="commit-body">{body}</p>}
            <dl className="facts">
              {Object.entries(commit.properties).map(([name, value]) => (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd className="mono">{value}</dd>
                </div>
              ))}
            </dl>
          </div>
        )}
      </div>
      {(action === "revert" || action === "restore") && (
        <UndoPanel key={action} action={action} commit={id} rev={rev} />
      )}
      <CheckRuns of={{ commit: id }} />
      {parents[0] ? (
        <>
          <h2>{parents.length > 1 ? "What this merge brought" : "Changes"}</h2>
          <CommitChanges from={parents[0]} to={id} />
        </>
      ) : (
        <EmptyState icon={GitCommitIcon} title="The catalog’s first commit">
          <p>It holds no tables.</p>
        </EmptyState>
      )}
    </div>
  );
}

function CommitChanges(range: Range) {
  const changes = useChanges(range);
  return hasCode(changes.query.error, "PAST_RETENTION") ? (
    <EmptyState icon={HistoryIcon} title="The state before this commit is past retention">
      <p>Its changes can no longer be shown or reverted. It can still be browsed and restored.</p>
    </EmptyState>
  ) : (
    <Changes range={range} changes={changes} />
  );
}
