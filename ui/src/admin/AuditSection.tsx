import { LogIcon } from "@primer/octicons-react";
import { useState } from "react";
import { useUrlQuery } from "../components/useUrlQuery";
import { Link, useLocation } from "wouter";
import { api, reply, type Schemas } from "../api/client";
import { usePaged } from "../api/queries";
import { Dialog } from "../components/Dialog";
import { Time } from "../components/inline";
import { PagedList } from "../components/PagedList";
import { EmptyState } from "../components/states";
import { paths } from "../paths";
import { DialogButton } from "./actions";
import { ChoiceField, given, TextField } from "./fields";
import { LabelledValues, ROW_HEIGHT, RowText } from "./parts";

const FILTERS = ["kind", "principal", "action", "requestId", "since", "until"] as const;
const KINDS = {
  "": "Any",
  administration: "Administration",
  override: "Override",
  denied: "Denied",
  unauthenticated: "Unauthenticated",
};
const TONES = {
  administration: "",
  override: "done",
  denied: "danger",
  unauthenticated: "warning",
};

type Filter = Partial<Record<(typeof FILTERS)[number], string>>;

export function AuditSection() {
  const { params } = useUrlQuery();
  const filter: Filter = Object.fromEntries(
    FILTERS.map((name) => [name, given(params.get(name) ?? "")]),
  );
  const isFiltered = Object.values(filter).some(Boolean);
  const events = usePaged(["audit-log", filter], (pageToken, signal) =>
    reply(api.GET("/api/v1/audit-log", { params: { query: { ...filter, pageToken } }, signal })),
  );
  return (
    <>
      <FilterForm key={params.toString()} filter={filter} />
      <div className="box">
        <PagedList
          paged={events}
          label="Events"
          rowHeight={ROW_HEIGHT}
          empty={
            <EmptyState icon={LogIcon} title={isFiltered ? "No event matches" : "No events yet"} />
          }
        >
          {(event) => <EventRow key={event.id} event={event} />}
        </PagedList>
      </div>
    </>
  );
}

/** The URL has instants, and the form the reader's local time. */
function localTime(instant: string | undefined): string {
  const time = new Date(instant ?? NaN);
  if (Number.isNaN(time.getTime())) return "";
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function instantOf(local: string): string {
  return local && new Date(local).toISOString();
}

function FilterForm({ filter }: { filter: Filter }) {
  const [, navigate] = useLocation();
  const [draft, setDraft] = useState({
    ...filter,
    since: localTime(filter.since),
    until: localTime(filter.until),
  });
  const bound = (name: keyof Filter) => ({
    value: draft[name] ?? "",
    onChange: (value: string) => setDraft({ ...draft, [name]: value }),
  });
  return (
    <form
      className="stack audit-filters"
      aria-label="Filters"
      onSubmit={(event) => {
        event.preventDefault();
        navigate(
          paths.admin("audit", {
            ...draft,
            since: instantOf(draft.since),
            until: instantOf(draft.until),
          }),
        );
      }}
    >
      <div className="admin-columns">
        <ChoiceField<string> label="Kind" choices={KINDS} {...bound("kind")} />
        <TextField label="Principal" {...bound("principal")} />
        <TextField label="Action" placeholder="Such as token.create" {...bound("action")} />
        <TextField label="Request id" {...bound("requestId")} />
      </div>
      <div className="admin-filters">
        <TextField label="Since" type="datetime-local" max="9999-12-31T00:00" {...bound("since")} />
        <TextField label="Until" type="datetime-local" max="9999-12-31T00:00" {...bound("until")} />
        <button className="button">Filter</button>
        {Object.values(filter).some(Boolean) && (
          <Link href={paths.admin("audit")} className="button quiet">
            Clear
          </Link>
        )}
      </div>
    </form>
  );
}

function EventRow({ event }: { event: Schemas["AuditEvent"] }) {
  const { id, kind, principal, action, detail, time, requestId, address } = event;
  const facts = {
    Time: time,
    Kind: kind,
    Principal: principal,
    Action: action,
    Detail: detail,
    "Request id": requestId,
    Address: address,
  };
  return (
    <>
      <RowText detail={detail}>
        {principal && <strong>{principal} </strong>}
        <span className="mono">{action}</span>
      </RowText>
      <span className={`badge ${TONES[kind]}`}>{kind}</span>
      <span className="muted small event-time">
        <Time value={time} />
      </span>
      <DialogButton label="Details" fullLabel={`Details of event ${id}`} className="small">
        {(close) => (
          <Dialog title={`Event ${id}`} onClose={close}>
            <LabelledValues values={facts} />
          </Dialog>
        )}
      </DialogButton>
    </>
  );
}
