-- Deleting finished jobs.

-- name: history-edge
-- The latest succeeded or cancelled job that is beyond the number to keep, or too old.
-- A succeeded job's row outlasts its history if it was locked during a trim.
select id, place_at
from (
  (select id, place_at
    from (
      (select id, finished_at as place_at from queue_history /* by primary key */
        where queue = :queue and :scan > 0 order by queue desc, finished_at desc, id desc limit :scan)
      union all (select id, sort_at as place_at from queue_job /* by queue_job_order */
        where queue = :queue and state = 'cancelled' and :scan > 0
        order by queue desc, state desc, sort_rank desc, sort_at desc, id desc limit :scan)) latest
    order by place_at desc, id desc limit 1 offset :keep)
  union all (select id, finished_at from queue_history /* by primary key */
    where queue = :queue and finished_at < :now - :maxAge order by queue desc, finished_at desc, id desc limit 1)
  union all (select id, sort_at as place_at from queue_job /* by queue_job_order */
    where queue = :queue and state = 'succeeded' and sort_rank = 0 and sort_at < :now - :maxAge
    order by queue desc, state desc, sort_rank desc, sort_at desc, id desc limit 1)
  union all (select id, sort_at as place_at from queue_job /* by queue_job_order */
    where queue = :queue and state = 'cancelled' and sort_rank = 0 and sort_at < :now - :maxAge
    order by queue desc, state desc, sort_rank desc, sort_at desc, id desc limit 1)) edges
order by place_at desc, id desc limit 1

-- name: dead-edge
select id, sort_at as place_at from queue_job /* by queue_job_order */
where queue = :queue and state = 'dead'
order by queue desc, state desc, sort_rank desc, sort_at desc, id desc limit 1 offset :keep

-- name: old-dead-edge
select id, sort_at as place_at from queue_job /* by queue_job_order */
where queue = :queue and state = 'dead' and sort_rank = 0 and sort_at < :now - :maxAge
order by queue desc, state desc, sort_rank desc, sort_at desc, id desc limit 1

-- name: pick-finished
-- A job that is still in an order key's line stays until it has passed its turn on.
select id, job_key is not null as keyed from queue_job /* by queue_job_order */
where queue = :queue and state = :state and sort_rank = 0 and sort_at <= :edgeAt and (sort_at < :edgeAt or id <= :id)
  and turn_key is null
order by queue, state, sort_rank, sort_at, id limit :max for update skip locked

-- name: keys-of-jobs
select job_id as id from queue_key /* by queue_key_job */ where job_id in (:ids)

-- name: lock-free-keys
select job_id as id from queue_key /* by queue_key_job */ where job_id in (:ids) for update skip locked

-- name: attachments-between
-- Probes each table but the job table from which JobEraser.deleteRows deletes.
(select 1 from queue_alias /* by queue_alias_job */ where job_id between :id and :lastId order by job_id limit 1)
union all (select 1 from queue_replaced /* by primary key */ where job_id between :id and :lastId order by job_id limit 1)
union all (select 1 from queue_term /* by primary key */ where job_id between :id and :lastId order by job_id limit 1)
union all (select 1 from queue_expiry /* by primary key */ where job_id between :id and :lastId order by job_id limit 1)
union all (select 1 from queue_journal /* by primary key */
  where queue = :queue and job_id between :id and :lastId order by queue, job_id, name limit 1)
union all (select 1 from queue_wakeup /* by queue_wakeup_job */
  where queue = :queue and job_id between :id and :lastId order by queue, job_id limit 1)

-- name: delete-keys
delete from queue_key where job_id in (:ids)

-- name: delete-aliases
delete from queue_alias where job_id in (:ids)

-- name: delete-replaced
delete from queue_replaced where job_id in (:ids)

-- name: delete-terms
delete from queue_term where job_id in (:ids)

-- name: delete-expiries
delete from queue_expiry where job_id in (:ids)

-- name: delete-from-history
delete from queue_history where id in (:ids)

-- name: delete-jobs
delete from queue_job where id in (:ids)

-- name: history-start
select finished_at from queue_history /* by primary key */ where queue = :queue order by queue, finished_at, id limit 1

-- name: has-terms-or-entries
(select 1 from queue_term /* by queue_term_lookup */ where queue = :queue order by queue, term, job_id limit 1)
union all (select 1 from queue_journal /* by primary key */ where queue = :queue order by queue, job_id, name limit 1)

-- name: find-old-history
select id from queue_history /* by primary key */
where queue = :queue and finished_at between :startAt and :edgeAt and (finished_at < :edgeAt or id <= :id)
order by queue, finished_at, id limit :max
