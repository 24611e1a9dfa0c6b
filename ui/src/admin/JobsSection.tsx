import { CalendarIcon, ChecklistIcon } from "@primer/octicons-react";
import { Link, useLocation } from "wouter";
import { api, reply } from "../api/client";
import { usePaged, useWrite } from "../api/queries";
import { Time } from "../components/inline";
import { PagedList } from "../components/PagedList";
import { EmptyState, ErrorNotice, Loaded } from "../components/states";
import { Tabs } from "../components/Tabs";
import { paths, useParam } from "../paths";
import { useIdentity } from "../session/queries";
import { ChoiceField } from "./fields";
import { JobReport, Progress, StateBadge } from "./JobReport";
import { KINDS, outcomeOf, titleOf, useJob, type Job } from "./jobs";
import { ROW_HEIGHT, RowText } from "./parts";

const POLL_MILLIS = 2000;
const STATES = {
  "": "Any",
  queued: "Queued",
  running: "Running",
  succeeded: "Succeeded",
  failed: "Failed",
  cancelled: "Cancelled",
  interrupted: "Interrupted",
};

export function JobsSection() {
  const [view] = useParam("view");
  const [id] = useParam("id");
  return (
    <>
      <Tabs
        label="Jobs"
        tabs={[
          { label: "Runs", href: paths.admin("jobs"), isCurrent: view !== "schedules" },
          {
            label: "Schedules",
            href: paths.admin("jobs", { view: "schedules" }),
            isCurrent: view === "schedules",
          },
        ]}
      />
      {view === "schedules" ? <Schedules /> : id ? <OneJob id={id} /> : <Runs />}
    </>
  );
}

function OneJob({ id }: { id: string }) {
  return <Loaded query={useJob(id)}>{(job) => <JobReport job={job} />}</Loaded>;
}

function Runs() {
  const [, navigate] = useLocation();
  const [kind, setKind] = useParam("kind");
  const [state, setState] = useParam("state");
  const jobs = usePaged(
    ["jobs", kind, state],
    (pageToken, signal) =>
      reply(api.GET("/api/v1/jobs", { params: { query: { kind, state, pageToken } }, signal })),
    { refetchInterval: POLL_MILLIS },
  );
  const mayVerify = useIdentity().data?.administrator;
  const verify = useWrite(
    () => reply(api.POST("/api/v1/jobs/verify", { body: {} })),
    ({ id }) => navigate(paths.admin("jobs", { id })),
  );
  return (
    <>
      <div className="admin-filters">
        <ChoiceField<string>
          label="Kind"
          choices={{ "": "Any", ...KINDS }}
          value={kind ?? ""}
          onChange={setKind}
        />
        <ChoiceField<string>
          label="State"
          choices={STATES}
          value={state ?? ""}
          onChange={setState}
        />
        <span className="grow" />
        {mayVerify && (
          <button
            type="button"
            className="button"
            disabled={verify.isPending}
            onClick={() => verify.mutate()}
          >
            Verify the catalog
          </button>
        )}
      </div>
      <ErrorNotice error={verify.error} />
      <div className="box">
        <PagedList
          paged={jobs}
          label="Jobs"
          rowHeight={ROW_HEIGHT}
          empty={
            <EmptyState
              icon={ChecklistIcon}
              title={kind || state ? "No job matches" : "No job has run yet"}
            >
              <p>
                Commands such as <code>moraine compact</code> start jobs, and so do the policy’s
                schedules.
              </p>
            </EmptyState>
          }
        >
          {(job) => (
            <>
              <RowText detail={<Summary job={job} />}>
                <Link className="plain" href={paths.admin("jobs", { id: job.id })}>
                  {titleOf(job)}
                </Link>
              </RowText>
              {job.state === "running" && job.progress && <Progress progress={job.progress} />}
              {job.dryRun && <span className="badge">dry run</span>}
              <StateBadge state={job.state} />
            </>
          )}
        </PagedList>
      </div>
    </>
  );
}

function Summary({ job }: { job: Job }) {
  const outcome = job.error?.message ?? outcomeOf(job);
  return (
    <>
      {job.scheduled ? "A schedule" : job.author} started it <Time value={job.submittedAt} />
      {outcome && ` · ${outcome}`}
    </>
  );
}

function Schedules() {
  const schedules = usePaged(["schedules"], (pageToken, signal) =>
    reply(api.GET("/api/v1/schedules", { params: { query: { pageToken } }, signal })),
  );
  return (
    <div className="box">
      <PagedList
        paged={schedules}
        label="Schedules"
        rowHeight={ROW_HEIGHT}
        empty={
          <EmptyState icon={CalendarIcon} title="Nothing is scheduled">
            <p>
              Add a line such as <code>{"gc: {every: 1d}"}</code> to{" "}
              <Link href={paths.admin("policy")}>the policy</Link>.
            </p>
          </EmptyState>
        }
      >
        {(schedule) => (
          <>
            <RowText
              detail={
                schedule.lastRun ? (
                  <>
                    Last run <Time value={schedule.lastRun} />
                  </>
                ) : (
                  "Has not run yet"
                )
              }
            >
              <strong>{titleOf(schedule)}</strong> every {schedule.every}
            </RowText>
            {schedule.nextRun && (
              <span className="muted">
                Next run <Time value={schedule.nextRun} />
              </span>
            )}
          </>
        )}
      </PagedList>
    </div>
  );
}
