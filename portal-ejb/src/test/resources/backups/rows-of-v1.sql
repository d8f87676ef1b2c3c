insert into portal_user values ('u', 'admin', null, true, '2020-01-01 00:00:00+00');
insert into job (version, public_id, owner_id, request_digest, name, search_text, cluster, queue, cluster_account, area, token, reservation,
                 restartable, heavy, state, reason_code, reason_arguments, cancel_requested, attempts, outputs, accepted_at, ended_at, due_at)
values (1, 'sending', 'u', '', 'a', 'a', 'alpha', 'short', 'berth', '~/berth', 't1', '{}', false, false, 'STAGING_IN', 'reason.staging-in',
        '["alpha"]', false, 1, 'PENDING', '2020-01-01 00:00:00+00', null, '2020-01-01 00:00:00+00'),
       (5, 'done', 'u', '', 'b', 'b', 'alpha', 'short', 'berth', '~/berth', 't2', '{}', false, false, 'SUCCEEDED', 'reason.succeeded',
        '[]', false, 1, 'COMPLETE', '2020-01-01 00:00:00+00', '2020-01-01 01:00:00+00', '2020-01-01 00:00:00+00');
