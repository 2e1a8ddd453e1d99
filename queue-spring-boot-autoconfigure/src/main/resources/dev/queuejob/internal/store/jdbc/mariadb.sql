-- What MariaDB needs beyond mysql.sql.

-- name: has-snapshot-isolation
show variables like 'innodb_snapshot_isolation'

-- name: latest-rows
-- With MariaDB's default since 11.6, locking a job that a worker has changed since the
-- snapshot would roll the application's whole transaction back.
set statement innodb_snapshot_isolation = off for

-- name: stop-waiting-for-locks
set @queuejob_lock_wait = @@session.innodb_lock_wait_timeout, session innodb_lock_wait_timeout = 0

-- name: delete-keys
-- Only this form of delete takes an index hint. MariaDB's safe mode mistakes its range for a full scan.
set statement sql_safe_updates = 0 for delete k from queue_key k force index (queue_key_job) where job_id in (:ids)

-- name: delete-jobs
-- Given a list with much of a table's keys, a delete scans the table despite the hint, and waits for uncommitted rows.
-- A join looks each key up.
set statement sql_safe_updates = 0 for delete j
from json_table(json_array(:ids), '$[*]' columns (wanted char(36) character set ascii collate ascii_bin path '$')) ids
straight_join queue_job j force index (primary) on id = wanted

-- name: delete-held
set statement sql_safe_updates = 0 for delete j
from json_table(json_array(:ids), '$[*]' columns (wanted char(36) character set ascii collate ascii_bin path '$')) ids
straight_join queue_job j force index (primary) on id = wanted
where claim in (:claims) and lease_until is not null and watchers is null

-- name: delete-aliases
set statement sql_safe_updates = 0 for delete a from queue_alias a force index (queue_alias_job) where job_id in (:ids)

-- name: delete-replaced
set statement sql_safe_updates = 0 for delete r
from json_table(json_array(:ids), '$[*]' columns (wanted char(36) character set ascii collate ascii_bin path '$')) ids
straight_join queue_replaced r force index (primary) on job_id = wanted

-- name: delete-terms
set statement sql_safe_updates = 0 for delete t
from json_table(json_array(:ids), '$[*]' columns (wanted char(36) character set ascii collate ascii_bin path '$')) ids
straight_join queue_term t force index (primary) on job_id = wanted

-- name: delete-expiries
set statement sql_safe_updates = 0 for delete e
from json_table(json_array(:ids), '$[*]' columns (wanted char(36) character set ascii collate ascii_bin path '$')) ids
straight_join queue_expiry e force index (primary) on job_id = wanted

-- name: delete-from-history
set statement sql_safe_updates = 0 for delete h from queue_history h force index (queue_history_id) where id in (:ids)

-- name: delete-journals
set statement sql_safe_updates = 0 for delete j
from (
  select queue, job_id, name from queue_journal force index (primary)
  where queue = :queue and job_id in (:ids) limit 9223372036854775807 for update skip locked) free
straight_join queue_journal j force index (primary) on j.queue = free.queue and j.job_id = free.job_id and j.name = free.name

-- name: delete-wakeups
set statement sql_safe_updates = 0 for delete w
from json_table(json_array(:ids), '$[*]' columns (wanted char(36) character set ascii collate ascii_bin path '$')) ids
straight_join queue_wakeup w force index (primary) on id = wanted

-- name: delete-ends
set statement sql_safe_updates = 0 for delete e
from json_table(json_array(:ids), '$[*]' columns (wanted char(36) character set ascii collate ascii_bin path '$')) ids
straight_join queue_end e force index (primary) on id = wanted

-- name: lock-key-at-once
-- If the key is taken, MariaDB locks and returns the row that is there.
insert into queue_key (queue, job_key, job_id) values (:queue, :key, :id) on duplicate key update queue = queue
returning job_id as id
