-- A job with "checkpoint" has an attempt for each leg. Any other job has null here.
alter table job add column leg integer;
alter table job add column leg_limit integer;
alter table closed_attempt add column leg integer;
-- When the first leg started, and what all legs before the current one used.
alter table job add column legs_started_at timestamp with time zone;
alter table job add column legs_seconds bigint;
alter table job add column legs_cpu_millis bigint;
alter table job add column legs_peak_bytes bigint;

-- The most runs of a sweep that may be on a cluster at once, and whether a run waits for that reason.
alter table job add column max_running integer;
alter table job add column throttled boolean default false not null;

-- As JSON: where each result is, and the values that were found. Then the parameters that set a sweep's cores.
alter table job add column result_patterns varchar default '{}' not null;
alter table job add column result_values varchar default '{}' not null;
alter table job add column core_parameters varchar default '' not null;

create table project (
  name     varchar(64) primary key,
  owner_id varchar(64) not null references portal_user (id)
);
create table project_member (
  project varchar(64) not null references project (name),
  user_id varchar(64) not null references portal_user (id),
  primary key (project, user_id)
);
create index project_member_user on project_member (user_id);
alter table job add column project varchar(64);
create index job_project on job (project, listed, seq desc);
alter table saved_template add column project varchar(64);
