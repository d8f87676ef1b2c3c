-- The attempts to submit a job that may have reached its scheduler. Of those made so far, any may have.
alter table job add column open_attempts integer default 0 not null;
update job set open_attempts = attempts where state in ('STAGING_IN', 'QUEUED', 'RUNNING');

-- When the backup that an unfinished job came from was taken.
alter table job add column restored_from timestamp with time zone;

-- Given up while its cluster was dead, and still to be sealed there.
alter table job add column abandoned boolean default false not null;

-- Jobs from before there was a retention time keep their working directories.
alter table job add column directory varchar(20) default 'KEPT' not null;
alter table job add column fetched_bytes bigint default 0 not null;

create index job_delivery on job (outputs, cluster);
create index job_abandoned on job (abandoned, cluster);
create index job_retention on job (directory, cluster, ended_at);

-- What only one portal node does at a time.
create table duty (
  name       varchar(255) primary key,
  holder     varchar(100) not null,
  expires_at timestamp with time zone not null,
  detail     varchar
);
