-- The spellings and statements of MySQL, which MariaDB shares.

-- phrase: :now
timestampdiff(microsecond, timestamp '1970-01-01 00:00:00', utc_timestamp(6))

-- phrase: :payload
-- With EMPTY_STRING_IS_NULL, MariaDB reads the empty bytes that a driver sends as null.
coalesce(:payload, x'')

-- phrase: :name
coalesce(:name, x'')

-- phrase: name in (:names)
(name in (:names) or name = x'')

-- phrase: /* by primary key */
-- On a small table the optimizer would rather scan, and wait for rows that others have locked.
force index (primary)

-- phrase: /* by queue_job_order */
force index (queue_job_order)

-- phrase: /* by queue_job_line */
force index (queue_job_line)

-- phrase: /* by queue_job_turn_due */
force index (queue_job_turn_due)

-- phrase: /* by queue_timer_check */
force index (queue_timer_check)

-- phrase: /* by queue_key_job */
force index (queue_key_job)

-- phrase: /* by queue_alias_job */
force index (queue_alias_job)

-- phrase: /* by queue_term_lookup */
force index (queue_term_lookup)

-- phrase: /* by queue_expiry_order */
force index (queue_expiry_order)

-- phrase: /* by queue_history_id */
force index (queue_history_id)

-- phrase: /* by queue_wakeup_job */
force index (queue_wakeup_job)

-- phrase: queue = c.queue and state between 'ready-1' and 'ready-9'
-- MySQL reads no range in a dependent subquery. So the poll learns only the first queue that has tenants.
queue in (:queues) and state between 'ready-1' and 'ready-9'

-- name: pause-tenant
insert into queue_tenant_pause (queue, tenant, name) values (:queue, :tenant, :name)
on duplicate key update queue = queue

-- name: add-entry
-- Unlike "on duplicate key", this counts the added rows whatever the driver's settings.
insert ignore into queue_journal (queue, job_id, name, content) values (:queue, :id, :name, :payload)

-- name: offer-counter
insert into queue_journal (queue, job_id, name, content) values (:queue, :id, :name, :payload)
on duplicate key update queue = queue

-- name: offer-key
insert into queue_key (queue, job_key, job_id) values (:queue, :key, :id) on duplicate key update queue = queue

-- name: note-replaced
insert into queue_replaced (job_id, queue, job_key) values (:id, :queue, :key) on duplicate key update queue = queue

-- name: register-queue
insert into queue_state (queue, rate_window) values (:queue, ' ') on duplicate key update queue = queue

-- name: pick-ready
-- If tenants have ready jobs, it gives only a row of nulls.
(select id, octet_length(payload) from queue_job /* by queue_job_order */
where queue = :queue and state = 'ready' and (sort_rank > :fromRank or (sort_rank = :fromRank and sort_at >= :fromAt))
  and not exists (select 1 from queue_state c where c.queue = :queue and c.paused)
  and (select state from queue_job /* by queue_job_order */
    where queue = :queue and state between 'ready-1' and 'ready-9' order by queue, state, sort_rank, sort_at, id limit 1) is null
order by queue, state, sort_rank, sort_at, id limit :max for update skip locked)
union all (select null, null from queue_job /* by queue_job_order */
  where queue = :queue and state between 'ready-1' and 'ready-9' limit 1)

-- name: delete-held
delete /*+ index(queue_job primary) */ from queue_job
where id in (:ids) and claim in (:claims) and lease_until is not null and watchers is null

-- name: delete-keys
-- On a table of a few rows MySQL ignores "force index" in a delete, but follows this hint.
delete /*+ index(queue_key queue_key_job) */ from queue_key where job_id in (:ids)

-- name: delete-aliases
delete /*+ index(queue_alias queue_alias_job) */ from queue_alias where job_id in (:ids)

-- name: delete-replaced
delete /*+ index(queue_replaced primary) */ from queue_replaced where job_id in (:ids)

-- name: delete-terms
delete /*+ index(queue_term primary) */ from queue_term where job_id in (:ids)

-- name: delete-expiries
delete /*+ index(queue_expiry primary) */ from queue_expiry where job_id in (:ids)

-- name: delete-from-history
delete /*+ index(queue_history queue_history_id) */ from queue_history where id in (:ids)

-- name: delete-jobs
delete /*+ index(queue_job primary) */ from queue_job where id in (:ids)

-- name: delete-journals
-- A delete by range would wait for an entry that the application has yet to commit. The limit keeps the subquery apart.
delete /*+ set_var(sql_safe_updates = 0) set_var(eq_range_index_dive_limit = 0) */ j
from (
  select queue, job_id, name from queue_journal force index (primary)
  where queue = :queue and job_id in (:ids) limit 9223372036854775807 for update skip locked) free
straight_join queue_journal j force index (primary) on j.queue = free.queue and j.job_id = free.job_id and j.name = free.name

-- name: jobs-of-terms
-- With a forced index or 200 values, MySQL estimates from statistics alone. It then reads the whole index if a few
-- other values have many rows each.
select /*+ set_var(eq_range_index_dive_limit = 0) */ job_id as id from queue_term use index (queue_term_lookup)
where queue = :queue and term in (:terms) limit :scan

-- name: wakeups-of-jobs
select /*+ set_var(eq_range_index_dive_limit = 0) */ id from queue_wakeup use index (queue_wakeup_job)
where queue = :queue and job_id in (:ids)

-- name: delete-wakeups
delete /*+ index(queue_wakeup primary) */ from queue_wakeup where id in (:ids)

-- name: delete-ends
delete /*+ index(queue_end primary) */ from queue_end where id in (:ids)

-- name: add-record
insert into queue_timer (queue, name, check_at, last_job_id, content, payload)
values (:queue, :name, :checkAt, :lastJobId, :details, :payload) on duplicate key update queue = queue

-- name: steady-plans

-- name: plan-by-key

-- name: plan-as-before

-- name: try-schema-lock
select get_lock(sha2(concat(database(), '.', :name), 256), 0)

-- name: release-schema-lock
select release_lock(sha2(concat(database(), '.', :name), 256))

-- name: create-liquibase-history
-- Liquibase's own has no primary key, which managed and group-replicated servers insist on.
create table if not exists queue_changelog (
  ID varchar(255) not null primary key, AUTHOR varchar(255) not null, FILENAME varchar(255) not null,
  DATEEXECUTED datetime not null, ORDEREXECUTED int not null, EXECTYPE varchar(10) not null, MD5SUM varchar(35),
  DESCRIPTION varchar(255), COMMENTS varchar(255), TAG varchar(255), LIQUIBASE varchar(20), CONTEXTS varchar(255),
  LABELS varchar(255), DEPLOYMENT_ID varchar(10)
) engine = InnoDB row_format = dynamic

-- name: delete-history
delete from queue_history
where queue = :queue and finished_at between :startAt and :edgeAt and (finished_at < :edgeAt or id <= :id)
order by queue, finished_at, id limit :max

-- name: stop-waiting-for-locks
-- One second is MySQL's shortest wait. With STRICT_ALL_TABLES it refuses less.
set @queuejob_lock_wait = @@session.innodb_lock_wait_timeout, session innodb_lock_wait_timeout = 1

-- name: wait-for-locks-again
set session innodb_lock_wait_timeout = @queuejob_lock_wait

-- name: own-schema
select database()

-- name: relax-session
-- Liquibase deletes without a key, and the tables have empty strings as defaults.
-- While "alter table" waits for its lock, every enqueue waits behind it.
set @queuejob_mode = @@session.sql_mode, @queuejob_safe = @@session.sql_safe_updates,
  @queuejob_table_wait = @@session.lock_wait_timeout, session lock_wait_timeout = 2,
  session sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', session sql_safe_updates = 0

-- name: restore-session
set session sql_mode = @queuejob_mode, session sql_safe_updates = @queuejob_safe,
  session lock_wait_timeout = @queuejob_table_wait
