-- H2's spellings, and its own statements.

-- phrase: :now
cast(:now as bigint)

-- phrase: :time
cast(:time as bigint)

-- phrase: :delay
cast(:delay as bigint)

-- phrase: in (:ids)
= any (:ids)

-- phrase: in (:queues)
= any (:queues)

-- phrase: in (:tenants)
= any (:tenants)

-- phrase: - :priority
- cast(:priority as integer)

-- phrase: limit :max for update skip locked
-- H2 would lock every match whatever the limit, so the rows are locked by id afterwards.
limit :max

-- phrase: /* by queue_job_order */
use index (queue_job_order)

-- phrase: /* by queue_job_line */
use index (queue_job_line)

-- phrase: /* by queue_job_turn_due */
use index (queue_job_turn_due)

-- phrase: /* by queue_timer_check */
use index (queue_timer_check)

-- phrase: :expiryTime
cast(:expiryTime as bigint)

-- phrase: :expiryDelay
cast(:expiryDelay as bigint)

-- phrase: in (:claims)
= any (:claims)

-- phrase: in (:terms)
= any (:terms)

-- phrase: /* by queue_term_lookup */
use index (queue_term_lookup)

-- phrase: /* by queue_expiry_order */
use index (queue_expiry_order)

-- phrase: /* by queue_wakeup_job */
use index (queue_wakeup_job)

-- name: longest-wait
select :now - min(
  (select sort_at from queue_job /* by queue_job_order */
    where queue = :queue and state = 'ready' and sort_rank = ranks.x
    order by queue, state, sort_rank, sort_at, id limit 1))
from system_range(:first, :last) ranks (x)

-- name: steady-plans

-- name: plan-by-key

-- name: plan-as-before

-- name: lock-picked
select id from queue_job where id in (:ids) for update skip locked

-- name: try-schema-lock
-- The lock within the JVM is all there is.
select true

-- name: release-schema-lock
select true

-- name: delete-history
delete from queue_history
where queue = :queue and finished_at between :startAt and :edgeAt
  and (finished_at < :edgeAt or id <= :id) fetch first :max rows only

-- name: stop-waiting-for-locks
set @queuejob_lock_wait = lock_timeout(); set lock_timeout 5

-- name: wait-for-locks-again
set lock_timeout @queuejob_lock_wait

-- name: own-schema
select current_schema
