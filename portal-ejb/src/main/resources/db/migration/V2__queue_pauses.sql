create table queue_pause (
  queue_id  varchar primary key,
  message   varchar not null,
  paused_at timestamp with time zone not null
);
