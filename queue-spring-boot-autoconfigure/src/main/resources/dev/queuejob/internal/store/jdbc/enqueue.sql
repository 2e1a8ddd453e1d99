-- Adding jobs and taking keys.

-- name: insert-job
insert into queue_job (
  id, queue, state, priority, due_at, enqueued_at, expires_at, payload, headers, job_key, order_key, turn_key, turn_at,
  tenant, watchers)
values (
  :id, :queue, :state, :priority, coalesce(:time, :now + :delay), :now, coalesce(:expiryTime, :now + :expiryDelay),
  :payload, :headers, :key, :orderKey, :orderKey, :now, :tenant, :watchers)

-- name: insert-job-with-options
-- Each parameter costs the server time. This is for jobs that have no expiry, tenant or watcher.
insert into queue_job (
  id, queue, state, priority, due_at, enqueued_at, payload, headers, job_key, order_key, turn_key, turn_at)
values (
  :id, :queue, :state, :priority, coalesce(:time, :now + :delay), :now, :payload, :headers, :key, :orderKey, :orderKey, :now)

-- name: insert-plain-job
-- This is for jobs that have no options either, as most do not.
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, payload, headers)
values (:id, :queue, 'ready', 0, :now, :now, :payload, :headers)

-- name: insert-term
insert into queue_term (job_id, term, queue) values (:id, :term, :queue)

-- name: delete-term
delete from queue_term where job_id = :id and term = :term

-- name: delete-expiry
delete from queue_expiry where job_id = :id

-- name: insert-expiries
insert into queue_expiry (job_id, expires_at, queue)
select id, expires_at, queue from queue_job /* by primary key */ where id in (:ids) and expires_at is not null

-- name: offer-key
insert into queue_key (queue, job_key, job_id) values (:queue, :key, :id)

-- name: holder-of-key
select job_id as id from queue_key where queue = :queue and job_key = :key

-- name: lock-key
select job_id as id from queue_key where queue = :queue and job_key = :key for update

-- name: take-key
update queue_key set job_id = :id where queue = :queue and job_key = :key

-- name: replace-job
-- A ready job becomes scheduled, and the next poll makes it ready if it is due.
update queue_job
set payload = :payload, headers = :headers, priority = :priority, due_at = coalesce(:time, :now + :delay),
  enqueued_at = :now, expires_at = coalesce(:expiryTime, :now + :expiryDelay), attempts = 0, crash_count = 0, reason = null,
  tenant = :tenant, state = case when state like 'ready%' then 'scheduled' else state end
where id = :id

-- name: move-to-line
update queue_job set state = 'arrived', order_key = :orderKey, turn_key = :orderKey, turn_at = :now where id = :id

-- name: note-departure
-- Stands in the line of a job that has moved or is erased, as a finished job would, until the turn has passed on.
insert into queue_job (
  id, queue, state, priority, due_at, enqueued_at, finished_at, payload, order_key, turn_key, turn_at)
values (:id, :queue, 'departed', 0, :now, :now, :now, :payload, :orderKey, :orderKey, 0)

-- name: note-replaced
insert into queue_replaced (job_id, queue, job_key) values (:id, :queue, :key)

-- name: add-alias
insert into queue_alias (id, job_id) values (:alias, :id)

-- name: resolve-aliases
select job_id as id from queue_alias where id in (:ids)

-- name: known-between
(select id from queue_job /* by primary key */ where id between :id and :lastId order by id limit 1)
union all (select id from queue_history /* by queue_history_id */ where id between :id and :lastId order by id limit 1)
union all (select id from queue_alias /* by primary key */ where id between :id and :lastId order by id limit 1)

-- name: known-ids
-- Each id that is stored, with the job that it stands for.
select id, id as job_id from queue_job /* by primary key */ where id in (:ids)
union all select id, id from queue_history /* by queue_history_id */ where id in (:ids)
union all select id, job_id from queue_alias /* by primary key */ where id in (:ids)
