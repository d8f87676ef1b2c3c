-- A sweep is a job with runs > 0. A retry is a further round of the same first sweep, and its runs replace those with the same number.
alter table job add column runs integer default 0 not null;
alter table job add column tally varchar default '{}' not null;
alter table job add column first_sweep varchar(64);
alter table job add column sweep_round integer default 0 not null;
alter table job add column run_number integer default 0 not null;
alter table job add column run_values varchar default '{}' not null;
create index job_runs on job (first_sweep, run_number, sweep_round);

-- The ids of the jobs that must succeed first, one on each line, and whether the job still waits for them.
alter table job add column awaits varchar default '' not null;
alter table job add column held boolean default false not null;
create index job_held on job (held);
create index job_open on job (outputs, runs, held);

-- Runs, sweeps that were retried and deleted jobs are no items of the history. Each label has a line break on either side.
alter table job add column listed boolean default true not null;
alter table job add column deleted boolean default false not null;
alter table job add column labels varchar default '' not null;
alter table job add column notes varchar default '' not null;
create index job_listed on job (owner_id, listed, seq desc);

-- What the job used, and what is still to be done for a job that has ended.
alter table job add column used_seconds bigint;
alter table job add column cpu_millis bigint;
alter table job add column peak_bytes bigint;
alter table job add column unmeasured boolean default false not null;
alter table job add column unannounced boolean default false not null;
create index job_unmeasured on job (unmeasured, cluster);
create index job_unannounced on job (unannounced, ended_at);

-- Empty text leaves the choice to the browser.
alter table portal_user add column prefers_language varchar(10) default '' not null;
alter table portal_user add column prefers_zone varchar(100) default '' not null;
alter table portal_user add column prefers_theme varchar(10) default '' not null;
alter table portal_user add column prefers_email varchar(254) default '' not null;
alter table portal_user add column prefers_notify varchar(10) default 'never' not null;

create table saved_template (
  id       varchar(64) primary key,
  owner_id varchar(64) not null references portal_user (id),
  shared   boolean not null,
  source   varchar not null
);

create index saved_template_owner on saved_template (owner_id);
