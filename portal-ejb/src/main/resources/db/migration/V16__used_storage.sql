-- The sum of sent_bytes and fetched_bytes over each user's jobs, so that a submit need not read the whole history.
create table used_storage (
  owner_id varchar(64) primary key,
  bytes    bigint not null
);
insert into used_storage select owner_id, sum(sent_bytes + fetched_bytes) from job group by owner_id;
drop index job_storage;
