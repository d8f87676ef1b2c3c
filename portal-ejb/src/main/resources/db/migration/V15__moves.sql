-- Whether Berth may move a waiting job by itself, and as JSON the move that is under way.
alter table job add column movable boolean default false not null;
alter table job add column move_to varchar;
create index job_movable on job (state, seq) where movable = true and ended_at is null;
