import { useState } from "react";
import { api, reply, type Schemas } from "../api/client";
import { useWrite } from "../api/queries";
import { Time } from "../components/inline";
import { ErrorNotice, Loaded } from "../components/states";
import { count } from "../format";
import { useParam } from "../paths";
import { DialogButton, WriteDialog } from "./actions";
import { given, TextField } from "./fields";
import { JobReport } from "./JobReport";
import { amount, useJob, type Job } from "./jobs";
import { ForAdministrators, Warnings } from "./parts";

type Options = Pick<Schemas["GcRequest"], "retain" | "retainByRef" | "grace">;
type OnStart = (job: Job) => void;

function startGc(body: Schemas["GcRequest"]) {
  return reply(api.POST("/api/v1/jobs/gc", { body }));
}

export function GcSection() {
  const [id, setId] = useParam("job");
  const show = (job: Job) => setId(job.id);
  return (
    <ForAdministrators>
      {id ? <Followed id={id} onStart={show} /> : <Collection onStart={show} />}
    </ForAdministrators>
  );
}

function Followed({ id, onStart }: { id: string; onStart: OnStart }) {
  return (
    <Loaded query={useJob(id)}>
      {(job) => <Collection key={id} job={job} onStart={onStart} />}
    </Loaded>
  );
}

function Collection({ job, onStart }: { job?: Job; onStart: OnStart }) {
  const tried = (job?.options ?? {}) as Options;
  const [retain, setRetain] = useState(tried.retain ?? "");
  const [grace, setGrace] = useState(tried.grace ?? "");
  const dryRun = useWrite(
    () => startGc({ retain: given(retain), grace: given(grace), dryRun: true }),
    onStart,
  );
  const forecast = job?.dryRun && job.state === "succeeded" ? job.result?.gc : undefined;
  return (
    <>
      <form
        className="box box-body stack"
        onSubmit={(event) => {
          event.preventDefault();
          dryRun.mutate();
        }}
      >
        <div className="admin-columns">
          <TextField
            label="Retention"
            placeholder="The policy’s, or else 30d"
            value={retain}
            onChange={setRetain}
            hint="How long past commits stay readable, such as 14d. A branch’s own rule in the policy still holds."
          />
          <TextField
            label="Grace period"
            placeholder="The policy’s, or else 7d"
            value={grace}
            onChange={setGrace}
            hint="How long an unused file stays, such as 36h. Make it longer than your longest write."
          />
        </div>
        <ErrorNotice error={dryRun.error} />
        <div>
          <button className="button primary" disabled={dryRun.isPending}>
            Start a dry run
          </button>
        </div>
      </form>
      {job && (
        <JobReport job={job}>
          {forecast &&
            (retain === tried.retain && grace === tried.grace ? (
              <div>
                <Collect dryRun={job} forecast={forecast} onStart={onStart} />
              </div>
            ) : (
              <p className="muted">
                To collect with the new settings, start another dry run first.
              </p>
            ))}
        </JobReport>
      )}
    </>
  );
}

/** Runs with the settings that the dry run recorded, even if the policy's defaults have changed since. */
function Collect({
  dryRun,
  forecast,
  onStart,
}: {
  dryRun: Job;
  forecast: Schemas["GcResult"];
  onStart: OnStart;
}) {
  const { retain, retainByRef, grace } = dryRun.options as Options;
  return (
    <DialogButton label="Collect garbage…" className="danger">
      {(close) => (
        <WriteDialog
          title="Collect garbage?"
          label="Delete the files"
          isDangerous
          write={() => startGc({ retain, retainByRef, grace })}
          onDone={onStart}
          onClose={close}
        >
          <p>
            With a retention of <strong>{retain}</strong> and a grace period of{" "}
            <strong>{grace}</strong>, the dry run <Time value={dryRun.submittedAt} /> found{" "}
            {amount(forecast.freed)} to delete and {count(forecast.expiredCommits, "commit")} to
            expire. What has passed these limits since then goes too.
          </p>
          <Warnings warnings={dryRun.warnings} />
          <p>
            <strong>This cannot be undone.</strong>
          </p>
        </WriteDialog>
      )}
    </DialogButton>
  );
}
