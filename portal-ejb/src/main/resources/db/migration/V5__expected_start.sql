-- The scheduler's guess, while the job waits.
alter table job add column expected_start timestamp with time zone;
