-- Finding, listing, counting and changing jobs for the application.
--
-- H2 repeats the last result of a union's member if only its limit has changed. ":scan > 0" prevents that.

-- name: stored-format
select max(version) from queue_format

-- name: ping
-- It matches no row, but a read-only database refuses it.
update queue_state set paused = false where queue = '-'

-- name: drop-liquibase-lock
drop table if exists queue_changelog_lock

-- phrase: history_payload
payload

-- name: read-job
select id, queue, state, lease_until, reason, priority, due_at, enqueued_at, started_at, finished_at, expires_at,
  attempts, progress, job_key, order_key, headers, :now as read_at, payload, errors
from queue_job where id = :id and state not in ('succeeded', 'departed')

-- phrase: job_columns
-- JobReader reads them by position. They end in the start of the payload, the errors if they are short, and both sizes.
id, queue, state, lease_until, reason, priority, due_at, enqueued_at, started_at, finished_at, expires_at,
  attempts, progress, job_key, order_key, headers, :now as read_at,
  substring(payload from 1 for :payloadBytes), case when octet_length(errors) <= :errorBytes then errors end,
  octet_length(payload), octet_length(errors)

-- phrase: history_columns
-- The same for a succeeded job.
id, queue, 'succeeded' as state, null as lease_until, null as reason, priority, due_at, enqueued_at, started_at,
  finished_at, expires_at, attempts, progress, job_key, order_key, headers, :now as read_at,
  substring(history_payload from 1 for :payloadBytes), case when octet_length(errors) <= :errorBytes then errors end,
  octet_length(history_payload), octet_length(errors)

-- name: read-jobs
select job_columns from queue_job /* by primary key */ where id in (:ids) and state not in ('succeeded', 'departed')

-- name: read-history
select history_columns from queue_history /* by queue_history_id */ where id in (:ids)

-- name: job-states
select id, queue, state, lease_until, due_at, expires_at, :now as read_at, job_key, turn_key, headers, reason,
  may_have_entries, watchers is not null as watched
from queue_job /* by primary key */
where id in (:ids) and state <> 'departed'

-- name: lock-jobs
select id, queue, state, lease_until, due_at, expires_at, :now as read_at, job_key, turn_key, headers, reason,
  may_have_entries, watchers is not null as watched
from queue_job /* by primary key */
where id in (:ids) and state <> 'departed' for update

-- name: lock-free-jobs
select id, queue, state, lease_until, due_at, expires_at, :now as read_at, job_key, turn_key, headers, reason,
  may_have_entries, watchers is not null as watched
from queue_job /* by primary key */
where id in (:ids) and state <> 'departed' for update skip locked

-- name: lock-free-idle-jobs
select id, queue, state, lease_until, due_at, expires_at, :now as read_at, job_key, turn_key, headers, reason,
  may_have_entries, watchers is not null as watched
from queue_job /* by primary key */
where id in (:ids) and state <> 'departed' and lease_until is null for update skip locked

-- name: cancel
update queue_job /* by primary key */ set state = 'cancelled', reason = :reason, finished_at = :now where id in (:ids)

-- name: cancel-if-waiting
-- "rtrim" keeps this and the next two off the queue's index.
update queue_job /* by primary key */ set state = 'cancelled', reason = :reason, finished_at = :now
where id = :id and rtrim(queue) = :queue and lease_until is null and finished_at is null and watchers is null

-- name: reprioritize-if-waiting
update queue_job /* by primary key */
set priority = :priority,
  state = case when state like 'ready-%' then concat('ready-', 3000 - :priority, '-', tenant) else state end
where id = :id and rtrim(queue) = :queue and lease_until is null and finished_at is null

-- name: reschedule-if-waiting
-- A ready job becomes scheduled, and the next poll makes it ready if it is due.
update queue_job /* by primary key */
set due_at = :time, state = case when state like 'ready%' then 'scheduled' else state end
where id = :id and rtrim(queue) = :queue and lease_until is null and finished_at is null

-- name: request-stop
update queue_job /* by primary key */ set stop_requested = true where id in (:ids)

-- name: make-due
update queue_job /* by primary key */
set due_at = :now, state = case when state like 'ready%' then 'scheduled' else state end
where id in (:ids)

-- name: revive
-- Without the key that another job has taken, it does not pass for a replaced job.
update queue_job /* by primary key */
set state = case when order_key is null then ready_state else 'arrived' end, turn_key = order_key, turn_at = :now,
  due_at = :now, finished_at = null, attempts = 0, crash_count = 0, claim = null, stop_requested = false,
  job_key = case when job_key is not null
    and exists (select 1 from queue_key k where k.job_id = queue_job.id) then job_key end
where id in (:ids)

-- name: status
select (select count(*) from (
    select 1 as one from queue_job /* by queue_job_order */
    where queue = :queue and state = 'scheduled' and sort_rank = 0 and sort_at > :now
    order by queue, state, sort_rank, sort_at, id limit :max) counted)
  + (select count(*) from (
      select 1 as one from queue_job /* by queue_job_order */
      where queue = :queue and state = 'arrived' order by queue, state, sort_rank, sort_at, id limit :max) counted)
  + (select count(*) from (
      select 1 as one from queue_job /* by queue_job_order */
      where queue = :queue and state = 'blocked'
      order by queue, state, sort_rank, sort_at, id limit :max) counted) as scheduled,
  (select count(*) from (
      select 1 as one from queue_job /* by queue_job_order */
      where queue = :queue and state = 'ready' order by queue, state, sort_rank, sort_at, id limit :max) counted)
    + (select count(*) from (
        select 1 as one from queue_job /* by queue_job_order */
        where queue = :queue and state between 'ready-1' and 'ready-9'
        order by queue, state, sort_rank, sort_at, id limit :max) counted)
    + (select count(*) from (
        select 1 as one from queue_job /* by queue_job_order */
        where queue = :queue and state = 'scheduled' and sort_rank = 0 and sort_at <= :now
        order by queue, state, sort_rank, sort_at, id limit :max) counted) as ready,
  (select count(*) from queue_job /* by queue_job_order */ where state = 'running' and queue = :queue) as running,
  (select count(*) from (
      select 1 as one from queue_history /* by primary key */
      where queue = :queue order by queue desc, finished_at desc, id desc limit :max) counted) as succeeded,
  (select count(*) from (
      select 1 as one from queue_job /* by queue_job_order */
      where queue = :queue and state = 'dead'
      order by queue, state, sort_rank, sort_at, id limit :max) counted) as dead,
  (select count(*) from (
      select 1 as one from queue_job /* by queue_job_order */
      where queue = :queue and state = 'cancelled'
      order by queue, state, sort_rank, sort_at, id limit :max) counted) as cancelled,
  (select sort_rank from queue_job /* by queue_job_order */
    where queue = :queue and state = 'ready' order by queue, state, sort_rank, sort_at, id limit 1) as first_rank,
  (select sort_rank from queue_job /* by queue_job_order */
    where queue = :queue and state = 'ready'
    order by queue desc, state desc, sort_rank desc, sort_at desc, id desc limit 1) as last_rank,
  (select state from queue_job /* by queue_job_order */
    where queue = :queue and state between 'ready-1' and 'ready-9'
    order by queue, state, sort_rank, sort_at, id limit 1) as first_tenant,
  :now - (select sort_at from queue_job /* by queue_job_order */
    where queue = :queue and state = 'scheduled' and sort_rank = 0 and sort_at <= :now
    order by queue, state, sort_rank, sort_at, id limit 1) as overdue_for,
  :now - (select sort_at from queue_job /* by queue_job_order */
    where queue = :queue and state = 'arrived' order by queue, state, sort_rank, sort_at, id limit 1) as arrived_for,
  :now - (select sort_at from queue_job /* by queue_job_order */
    where queue = :queue and state = 'blocked' order by queue, state, sort_rank, sort_at, id limit 1) as blocked_for,
  (select paused from queue_state where queue = :queue) as paused,
  (select concurrency from queue_state where queue = :queue) as concurrency,
  (select consumed_to from queue_state where queue = :queue) - :now as consumed_for

-- name: longest-wait
select :now - min(
  (select sort_at from queue_job /* by queue_job_order */
    where queue = :queue and state = 'ready' and sort_rank = ranks.x
    order by queue, state, sort_rank, sort_at, id limit 1))
from json_table(:ranks, '$[*]' columns (x smallint path '$')) ranks

-- name: announce
update queue_state /* by primary key */ set consumed_to = :now + :lease where queue in (:queues)

-- name: queue-names
select queue from queue_state

-- name: list-scheduled
-- A page is cut from index entries, and only its own rows are read.
select job_columns
from (
  select id as page_id, place_at
  from (
    (select id, sort_at as place_at from queue_job /* by queue_job_order */
      where queue = :queue and state = 'scheduled' and sort_rank = 0 and sort_at > :now and :scan > 0
      order by queue, state, sort_rank, sort_at, id limit :scan)
    union all (select id, sort_at as place_at from queue_job /* by queue_job_order */
      where queue = :queue and state = 'arrived' and :scan > 0 order by queue, state, sort_rank, sort_at, id limit :scan)
    union all (select id, sort_at as place_at from queue_job /* by queue_job_order */
      where queue = :queue and state = 'blocked' and :scan > 0
      order by queue, state, sort_rank, sort_at, id limit :scan)) entries
  order by place_at, id limit :max offset :offset) page
join queue_job /* by primary key */ on id = page_id order by place_at, page_id

-- name: list-ready
-- Within a priority, the tenants' jobs are numbered from beyond any due time, so that they follow those with no tenant.
select job_columns
from (
  select id as page_id, place_rank, place_at
  from (
    (select id, sort_rank as place_rank, sort_at as place_at from queue_job /* by queue_job_order */
      where queue = :queue and state = 'ready' and :scan > 0 order by queue, state, sort_rank, sort_at, id limit :scan)
    union all (
      select id, -priority,
        case when tenant is null then due_at else 4000000000000000000 + row_number() over (order by tenant, due_at, id) end
      from (
        (select id, priority, tenant, due_at from queue_job /* by queue_job_order */
          where queue = :queue and state between 'ready-1' and 'ready-9' and :scan > 0
          order by queue, state, sort_rank, sort_at, id limit :scan)
        union all (select id, priority, tenant, due_at from queue_job /* by queue_job_order */
          where queue = :queue and state = 'scheduled' and sort_rank = 0 and sort_at <= :now and :scan > 0
          order by priority desc, coalesce(tenant, '-'), due_at, id limit :scan)) remaining)) entries
  order by place_rank, place_at, id limit :max offset :offset) page
join queue_job /* by primary key */ on id = page_id order by place_rank, place_at, page_id

-- name: list-running
select job_columns
from (
  select id as page_id, -priority as place_rank, due_at as place_at from queue_job /* by queue_job_order */
  where state = 'running' and queue = :queue order by priority desc, due_at, id limit :max offset :offset) page
join queue_job /* by primary key */ on id = page_id order by place_rank, place_at, page_id

-- name: list-finished
select job_columns
from (
  select id as page_id, sort_at as place_at from queue_job /* by queue_job_order */
  where queue = :queue and state = :state
  order by queue desc, state desc, sort_rank desc, sort_at desc, id desc limit :max offset :offset) page
join queue_job /* by primary key */ on id = page_id order by place_at desc, page_id desc

-- name: list-history
select history_columns
from (
  select id as page_id, finished_at as place_at from queue_history /* by primary key */
  where queue = :queue order by queue desc, finished_at desc, id desc limit :max offset :offset) page
join queue_history /* by queue_history_id */ on id = page_id order by place_at desc, page_id desc
