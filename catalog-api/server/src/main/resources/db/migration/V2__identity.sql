-- One row, made by the first start with authentication. Every change of the tables of identity
-- begins by giving it a new stamp, so changes take turns and servers know when their caches are old.
create table identity_stamp (
  id bigint primary key,
  stamp varchar(36) not null
);

-- subject is the provider's id of a user, from its first request on.
create table principals (
  name varchar(400) primary key,
  folded_name varchar(1200) not null unique,
  kind varchar(16) not null,
  subject text,
  author text not null,
  time_millis bigint not null
);

create sequence role_assignment_ids;

create table role_assignments (
  id bigint primary key,
  principal varchar(400) not null references principals on delete cascade,
  role_name varchar(400) not null,
  unique (principal, role_name)
);

create sequence token_ids;

-- No column, nor all together, can be turned into something that the server accepts.
create table tokens (
  id bigint primary key,
  principal varchar(400) not null references principals on delete cascade,
  verifier varchar(64) not null unique,
  sealing_key varchar(64) not null,
  description text,
  author text not null,
  time_millis bigint not null,
  expires_millis bigint
);

create index tokens_by_principal on tokens (principal);

create sequence grant_ids;

-- Either principal or role_name is set. No namespace stands for the whole catalog.
create table grants (
  id bigint primary key,
  principal varchar(400) references principals on delete cascade,
  role_name varchar(400),
  privilege varchar(16) not null,
  refs text not null,
  namespace text,
  author text not null,
  time_millis bigint not null
);

create index grants_by_principal on grants (principal);
create index grants_by_role on grants (role_name);

create sequence audit_event_ids;

create table audit_events (
  id bigint primary key,
  time_millis bigint not null,
  kind varchar(16) not null,
  principal text,
  action text not null,
  detail text not null,
  request_id text,
  address text
);

create index audit_events_by_kind on audit_events (kind, id desc);
