import { AlertIcon, CheckIcon, ClockIcon, StopIcon, SyncIcon, XIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { api, ApiFailure, reply, type Schemas } from "../api/client";
import { useWrite } from "../api/queries";
import { CommitLink, Time } from "../components/inline";
import { ErrorNotice } from "../components/states";
import { count, formatNumber } from "../format";
import { GcReport } from "./GcReport";
import { isActive, outcomeOf, titleOf, type Job } from "./jobs";
import { LabelledValues, Panel, Warnings } from "./parts";

const STATES = {
  queued: { icon: ClockIcon, tone: "" },
  running: { icon: SyncIcon, tone: "warning" },
  succeeded: { icon: CheckIcon, tone: "success" },
  failed: { icon: XIcon, tone: "danger" },
  cancelled: { icon: StopIcon, tone: "" },
  interrupted: { icon: AlertIcon, tone: "warning" },
};

export function StateBadge({ state }: { state: Job["state"] }) {
  const { icon: Mark, tone } = STATES[state];
  return (
    <span className={`badge ${tone}`}>
      <Mark size={12} />
      {state}
    </span>
  );
}

export function Progress({
  progress: { phase, done, total },
}: {
  progress: Schemas["JobProgress"];
}) {
  return (
    <span className="row muted small">
      <progress aria-label={phase} value={total ? done : undefined} max={total} />
      <span className="truncate">
        {phase}: {formatNumber(done)}
        {total !== undefined && ` of ${formatNumber(total)}`}
      </span>
    </span>
  );
}

/** All that is known of a job. `children` are what can be done next. */
export function JobReport({ job, children }: { job: Job; children?: ReactNode }) {
  const cancel = useWrite(() =>
    reply(api.POST("/api/v1/job-cancellations", { body: { id: job.id } })),
  );
  const outcome = outcomeOf(job);
  return (
    <Panel
      title={titleOf(job)}
      actions={
        <>
          {job.dryRun && <span className="badge">dry run</span>}
          <span className="row" role="status">
            <StateBadge state={job.state} />
          </span>
          {isActive(job) && (
            <button
              type="button"
              className="button danger"
              disabled={cancel.isPending || Boolean(job.cancelledBy)}
              onClick={() => cancel.mutate()}
            >
              {job.cancelledBy ? "Stopping…" : "Cancel the job"}
            </button>
          )}
        </>
      }
    >
      <div className="box-body stack">
        <ErrorNotice error={cancel.error} />
        {job.state === "queued" && <p>It waits for the jobs before it.</p>}
        {job.state === "running" && job.progress && <Progress progress={job.progress} />}
        {job.state === "interrupted" && (
          <p>Its server stopped. It may have had its effect, and is safe to start again.</p>
        )}
        {job.error && <ErrorNotice error={new ApiFailure(0, job.error)} />}
        {outcome && <p className="blank-title">{outcome}</p>}
        <Warnings warnings={job.warnings} />
        {job.result && <ResultDetails job={job} result={job.result} />}
        {children}
      </div>
      <JobRecord job={job} />
    </Panel>
  );
}

function ResultDetails({ job, result }: { job: Job; result: Schemas["JobResult"] }) {
  const { gc, compact, expire, verify, expireBranches } = result;
  const commit = compact?.commit ?? expire?.commit;
  const lines = expire?.notes ?? verify?.problems ?? expireBranches?.names ?? [];
  const unlisted = (verify?.problemCount ?? expireBranches?.count ?? 0) - lines.length;
  return (
    <>
      {gc && <GcReport result={gc} isDryRun={job.dryRun} />}
      {compact && (
        <p>
          Delete files removed: {formatNumber(compact.removedDeleteFiles)}. Manifests:{" "}
          {formatNumber(compact.manifestsBefore)} before, {formatNumber(compact.manifestsAfter)}{" "}
          after.
        </p>
      )}
      {verify && (
        <p>
          It looked at {count(verify.objects, "object")} of the version store,{" "}
          {count(verify.revisions, "table version")} and {count(verify.files, "file")}.
        </p>
      )}
      {lines.length > 0 && (
        <ul className="admin-bullets">
          {lines.map((line, at) => (
            <li key={at}>{line}</li>
          ))}
          {unlisted > 0 && <li>and {formatNumber(unlisted)} more</li>}
        </ul>
      )}
      {commit && (
        <p>
          Committed as <CommitLink id={commit} rev={job.branch} />.
        </p>
      )}
    </>
  );
}

function JobRecord({ job }: { job: Job }) {
  const { startedAt, endedAt, progress } = job;
  const facts: Record<string, ReactNode> = {
    Job: job.id,
    Started: (
      <>
        <Time value={job.submittedAt} /> by {job.scheduled ? "a schedule" : job.author}
      </>
    ),
    Took:
      startedAt &&
      endedAt &&
      `${((Date.parse(endedAt) - Date.parse(startedAt)) / 1000).toFixed(1)} s`,
    "Cancelled by": job.cancelledBy,
    "Came as far as":
      !isActive(job) && progress && `${progress.phase}: ${formatNumber(progress.done)}`,
    Options: Object.entries(job.options)
      .map(
        ([name, value]) => `${name} ${typeof value === "string" ? value : JSON.stringify(value)}`,
      )
      .join(", "),
  };
  return <LabelledValues values={facts} className="box-body job-record small" />;
}
