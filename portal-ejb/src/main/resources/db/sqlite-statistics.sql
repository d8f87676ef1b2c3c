-- Fixed statistics for SQLite's query planner. Without them it takes every index for selective, and reads the whole history to find the
-- few unfinished jobs. Measured ones would not help, since they average over all values and Berth asks for the rare ones.
-- Each row gives the jobs in a large portal, and then how many of them a look-up finds by each further column of the index.
-- job_retention is made to look best, because the other indexes that its query could use hold every finished job.
analyze sqlite_schema;
delete from sqlite_stat1;
insert into sqlite_stat1 values
  ('job', 'job_history', '1000000 500000 1'),
  ('job', 'job_listed', '1000000 500000 250000 1'),
  ('job', 'job_history_by_state', '1000000 500000 100 1'),
  ('job', 'job_held', '1000000 10000'),
  ('job', 'job_retention', '1000000 2 1 1');
analyze sqlite_schema;
