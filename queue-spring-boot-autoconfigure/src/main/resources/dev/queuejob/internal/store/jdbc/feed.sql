-- What a worker does. Statements that address rows by id name no column of another index
-- in their conditions, so that no planner prefers that index.
--
-- Within one queue and state, the index queue_job_order is in running order. Its sort_rank is the priority
-- negated for a ready job, and otherwise 0. Its sort_at is when the job finished, or else when it is due.

-- name: clock
select :now

-- name: register-queue
-- A blank, since some servers are set to read an empty string as null.
insert into queue_state (queue, rate_window) values (:queue, ' ')

-- name: lock-queue
select queue from queue_state where queue = :queue for update

-- name: set-paused
update queue_state set paused = :value where queue = :queue

-- name: set-concurrency
update queue_state set concurrency = :value where queue = :queue

-- name: poll
select c.queue, c.paused, c.concurrency,
  (select sort_at from queue_job /* by queue_job_order */
    where queue = c.queue and state = 'ready' order by queue, state, sort_rank, sort_at, id limit 1) as first_ready,
  (select queue from queue_job /* by queue_job_order */
    where queue = c.queue and state between 'ready-1' and 'ready-9'
    order by queue, state, sort_rank, sort_at, id limit 1) as with_tenants,
  (select sort_at from queue_job /* by queue_job_order */
    where queue = c.queue and state = 'scheduled'
    order by queue, state, sort_rank, sort_at, id limit 1) - :now as due_in,
  (select min(lease_until) from queue_job /* by queue_job_order */
    where :readsRunning = 1 and state = 'running' and queue = c.queue) - :now as lapses_in,
  (select 1 from queue_job /* by queue_job_order */
    where :readsRunning = 1 and state = 'running' and queue = c.queue and stop_requested limit 1) as stop_requested,
  (select expires_at from queue_expiry e /* by queue_expiry_order */
    where queue = c.queue and (select lease_until from queue_job /* by primary key */ where id = e.job_id) is null
    order by queue, expires_at limit 1) - :now as expires_in,
  (select 0 from queue_wakeup w /* by queue_wakeup_job */
    where queue = c.queue and (select lease_until from queue_job /* by primary key */ where id = w.job_id) is null
    order by queue, job_id limit 1) as wakeup_in,
  (select turn_at from queue_job /* by queue_job_turn_due */ where turn_due = c.queue limit 1) as first_turn_change
from queue_state c
where c.queue in (:queues)

-- name: pick-due
select id from queue_job /* by queue_job_order */
where queue = :queue and state = 'scheduled' and sort_rank = 0 and sort_at <= :now
order by queue, state, sort_rank, sort_at, id limit :max for update skip locked

-- name: make-ready
update queue_job /* by primary key */ set state = ready_state, reason = null where id in (:ids)

-- name: find-expired
select job_id as id from queue_expiry e /* by queue_expiry_order */
where queue = :queue and expires_at <= :now
  and (select lease_until from queue_job /* by primary key */ where id = e.job_id) is null
order by queue, expires_at limit :max

-- name: pick-lapsed
select id, stop_requested and watchers is not null as ends_watched from queue_job /* by queue_job_order */
where state = 'running' and queue = :queue and lease_until <= :now limit :max for update skip locked

-- name: free-lapsed
update queue_job /* by primary key */
set state = case when stop_requested then 'cancelled' else ready_state end,
  finished_at = case when stop_requested then :now end, crash_count = crash_count + 1, claim = null, lease_until = null,
  may_have_entries = true
where id in (:ids)

-- name: load
select count(*) as running, :now as read_at, (select rate_window from queue_state where queue = :queue) as rate_window
from queue_job /* by queue_job_order */
where state = 'running' and queue = :queue

-- name: save-rate-window
update queue_state set rate_window = :window where queue = :queue

-- name: pick-ready
select id, octet_length(payload) from queue_job /* by queue_job_order */
where queue = :queue and state = 'ready'
  and not exists (select 1 from queue_state c where c.queue = :queue and c.paused)
order by queue, state, sort_rank, sort_at, id limit :max for update skip locked

-- name: start-jobs
update queue_job /* by primary key */
set state = 'running', claim = :claim, started_at = :now, lease_until = :now + :lease, progress = null
where id in (:ids)

-- name: read-deliveries
select id, payload, attempts, crash_count, due_at, started_at, errors, headers, priority, job_key is not null as keyed,
  turn_key is not null as ordered, enqueued_at, expires_at, may_have_entries
from queue_job /* by primary key */
where id in (:ids)

-- name: read-leases
select id, claim, state, lease_until, stop_requested, watchers is not null as watched
from queue_job /* by primary key */
where id in (:ids)

-- name: lock-leases
select id, claim, state, lease_until, stop_requested, watchers is not null as watched
from queue_job /* by primary key */
where id in (:ids) for update skip locked

-- name: await-leases
select id, claim, state, lease_until, stop_requested, watchers is not null as watched
from queue_job /* by primary key */
where id in (:ids) for update

-- name: renew
update queue_job /* by primary key */ set lease_until = :now + :lease where id in (:ids)

-- name: save-progress
update queue_job set progress = :progress where id = :id

-- name: succeed
-- A job with a key also keeps its row, for as long as its key or its turn may point to it.
-- It takes the date of its copy in the history, so that the two expire together.
update queue_job /* by primary key */
set state = 'succeeded', attempts = attempts + 1, lease_until = null,
  finished_at = (select max(h.finished_at) from queue_history h where h.id = queue_job.id)
where id in (:ids) and claim in (:claims) and lease_until is not null and watchers is null

-- name: copy-to-history
insert into queue_history (
  id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload, errors, progress,
  job_key, order_key, headers, expires_at)
select id, queue, priority, due_at, enqueued_at, started_at, :now as finished_at, attempts + 1 as attempts, claim,
  payload, errors, progress, job_key, order_key, headers, expires_at
from queue_job /* by primary key */
where id in (:ids) and claim in (:claims) and lease_until is not null and watchers is null for update

-- name: copy-to-history-unless-locked
insert into queue_history (
  id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload, errors, progress,
  job_key, order_key, headers, expires_at)
select id, queue, priority, due_at, enqueued_at, started_at, :now as finished_at, attempts + 1 as attempts, claim,
  payload, errors, progress, job_key, order_key, headers, expires_at
from queue_job /* by primary key */
where id in (:ids) and claim in (:claims) and lease_until is not null and watchers is null for update nowait

-- name: delete-held
delete from queue_job where id in (:ids) and claim in (:claims) and lease_until is not null and watchers is null

-- name: read-history-claims
select id, queue, claim, 'succeeded' as state, null as lease_until, false as stop_requested, false as watched
from queue_history /* by queue_history_id */
where id in (:ids)

-- name: settle
update queue_job
set state = case when :state = 'ready' then ready_state else :state end,
  reason = :reason, attempts = attempts + :spent, errors = coalesce(:errors, errors), lease_until = null,
  crash_count = case when :clearsCrashes then 0 else crash_count end,
  due_at = coalesce(:now + :delay, due_at), finished_at = case when :finished then :now end, may_have_entries = true
where id = :id

-- name: replaced
-- Only a replacement takes a key from a running job.
select j.id from queue_job j /* by primary key */
join queue_key k on k.queue = j.queue and k.job_key = j.job_key
where j.id in (:ids) and k.job_id <> j.id
