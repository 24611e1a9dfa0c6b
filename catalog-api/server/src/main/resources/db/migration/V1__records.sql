-- Runs on H2 in its PostgreSQL mode, and is written for PostgreSQL too.

create sequence check_run_ids;

create table check_runs (
  id bigint primary key,
  commit_id varchar(64) not null,
  branch text not null,
  published boolean not null,
  json text not null
);

create index check_runs_by_commit on check_runs (commit_id, id desc);
create index check_runs_by_branch on check_runs (branch, id desc);
create index check_runs_by_published on check_runs (published, id desc);

create table webhooks (
  id varchar(36) primary key,
  name text not null unique,
  url text not null,
  branch text not null,
  events text not null,
  secret text not null,
  author text not null,
  time_millis bigint not null
);

-- The last move of each ref with which a webhook is done. No row stands for 0.
create table webhook_cursors (
  webhook_id varchar(36) not null references webhooks on delete cascade,
  ref_name text not null,
  ref_sequence bigint not null,
  primary key (webhook_id, ref_name)
);

create sequence webhook_failed_check_ids;

-- Failed checks that wait to be delivered. A foreign key would let the removal of a webhook fail
-- the transaction that keeps a run.
create table webhook_failed_checks (
  id bigint primary key,
  webhook_id varchar(36) not null,
  ref_name text not null,
  json text not null
);

create index webhook_failed_checks_by_ref on webhook_failed_checks (webhook_id, ref_name, id);

create sequence webhook_delivery_ids;

create table webhook_deliveries (
  id bigint primary key,
  webhook_id varchar(36) not null references webhooks on delete cascade,
  event_id text not null,
  delivered boolean not null,
  json text not null
);

create index webhook_deliveries_by_event on webhook_deliveries (webhook_id, event_id);
create index webhook_deliveries_by_age on webhook_deliveries (webhook_id, delivered, id desc);

create sequence job_ids;

-- runner is the server process that has the job, and empty once the job has ended.
create table jobs (
  id bigint primary key,
  kind varchar(32) not null,
  state varchar(16) not null,
  runner varchar(36) not null,
  author text not null,
  cancelled_by text,
  json text not null
);

create index jobs_by_kind on jobs (kind, id desc);
create index jobs_by_runner on jobs (runner);
