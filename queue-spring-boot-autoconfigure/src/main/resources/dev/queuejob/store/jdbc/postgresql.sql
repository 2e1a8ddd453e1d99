-- PostgreSQL's spelling of the shared fragments, and the statements it can do in one step.

-- name: now
-- now() is the start of the transaction. The subquery is evaluated once, not for each row.
(select cast(date_part('epoch', statement_timestamp()) * 1000000 as bigint))

-- name: id
cast(:id as uuid)

-- name: delay
cast(:delay as bigint)

-- name: in
= any

-- name: in-ids
= any (cast(:ids as uuid[]))

-- name: ranks
generate_series(:first, :last) as ranks (x)

-- name: pick
for update skip locked

-- name: unless-present
on conflict do nothing

-- name: by-id
-- name: by-job
-- name: by-line
-- name: by-turn-due
-- name: in-order

-- name: steady-plans
-- A queue table goes from empty to huge between two runs of ANALYZE, so plans must not
-- depend on its statistics. These settings last until the end of the transaction.
select set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
  set_config('enable_sort', 'off', true), set_config('enable_hashjoin', 'off', true),
  set_config('enable_mergejoin', 'off', true), set_config('jit', 'off', true),
  set_config('plan_cache_mode', 'force_generic_plan', true);

-- name: insert-jobs
insert into queue_job
  (id, queue, state, priority, due_at, enqueued_at, payload, headers, order_key, turn_key, turn_at)
select cast(id as uuid), queue, state, priority, coalesce(due_at, ${now} + delay), ${now}, payload, headers,
  order_key, order_key, ${now}
from unnest(:ids, :queues, :states, :priorities, :delays, :times, :payloads, :headers, :orderKeys)
  as job (id, queue, state, priority, delay, due_at, payload, headers, order_key)

-- name: claim
-- The array is computed once, so the limit holds under any plan.
update queue_job set ${started}
where ctid = any (array(
  select ctid from (
    select ctid, sum(bytes) over (rows unbounded preceding) - bytes as bytes_before
    from (select ctid, octet_length(payload) as bytes ${next-ready}) locked) sized
  where bytes_before < :maxBytes))
returning ${delivery-columns}

-- name: heads
select h.* from queue_job j, lateral (
  select id, due_at, turn_at, finished_at from queue_job
  where turn_key = j.order_key and queue = j.queue ${first-in-line}) h
where j.id ${in-ids}

-- name: delete-finished
with jobs as (
  delete from queue_job where ctid = any (array(select ctid ${up-to-edge})) returning id, job_key),
keys as (
  delete from queue_key where ctid = any (array(
    select ctid from queue_key where job_id = any (array(select id from jobs where job_key is not null)) ${pick})))
select count(*) from jobs

-- name: notify
-- A wake-up is worthless after a restart, so its commit need not wait for the disk.
select pg_notify('queue_wakeups', :message), set_config('synchronous_commit', 'off', true)

-- name: listen
listen queue_wakeups

-- name: unlisten
unlisten queue_wakeups

-- name: backend-pid
select pg_backend_pid()

-- name: try-schema-lock
select pg_try_advisory_xact_lock(hashtext(:name))

-- name: release-schema-lock
-- The end of the transaction releases it.
select 1
