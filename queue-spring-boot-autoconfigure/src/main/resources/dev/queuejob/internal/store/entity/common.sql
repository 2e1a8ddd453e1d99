-- An application's table as a queue. These entries add to the job table's. TableNames fills in each @name that has
-- no spelling in these files. Times pass to and from Java as microseconds since the epoch.

-- phrase: @row
@key, @status, coalesce(@due_micros, :now), @attempt, @crashes, @claim, @requested, @last_error,
case when @lease_until > :nowAsTime then 0 else 1 end, :now, @tenant

-- Start-up.

-- name: no-rows
select * from @table where 1 = 0

-- name: find-coarse-time
-- H2 needs the capitals with DATABASE_TO_UPPER=FALSE.
select 1 from INFORMATION_SCHEMA.COLUMNS
where TABLE_SCHEMA = :schema and TABLE_NAME = :table and lower(COLUMN_NAME) = :column and DATETIME_PRECISION < 6

-- name: try-conditions
select 1 from @table /* by primary key */ where @is_job and @qualifies and 1 = 0

-- Rows by key. These name no column of the other index, so that no planner prefers it.

-- name: read-rows
select @row from @table /* by primary key */ where @among_keys

-- name: lock-free-rows
select @row from @table /* by primary key */ where @among_keys for update skip locked

-- name: lock-rows-of-run
select @row from @table /* by primary key */ where @among_keys for update

-- name: lock-rows
select @row from @table /* by primary key */ where @among_keys and @is_job for update

-- name: find-rows
select @row, case when @qualifies then 1 else 0 end as qualifies, case when @due_at is null then 1 else 0 end as undated
from @table /* by primary key */ where @among_keys and @is_job

-- name: write-row
update @table /* by primary key */
set @status = :status, @due_at = :timeAsTime, @attempt = :attempt, @crashes = :crashes, @claim = :claim,
  @requested = :requested, @last_error = :lastError, @lease_until = case when :running then @lease_until end
where @has_key

-- name: start-rows
update @table /* by primary key */
set @status = 'RUNNING', @attempt = coalesce(@attempt, 0) + 1, @claim = :claim, @lease_until = :leaseEnd,
  @requested = null
where @among_keys

-- name: renew-rows
update @table /* by primary key */ set @lease_until = :leaseEnd where @among_keys

-- name: succeed-rows
update @table /* by primary key */
set @status = 'SUCCEEDED', @due_at = :nowAsTime, @lease_until = null
where @among_keys

-- name: succeed-if-held
update @table /* by primary key */
set @status = 'SUCCEEDED', @due_at = :nowAsTime, @lease_until = null
where @has_key and @claim = :claim and coalesce(@status, '-') = 'RUNNING' and @requested is null

-- name: make-rows-ready
update @table /* by primary key */ set @status = 'READY' where @among_keys

-- name: date-rows
update @table /* by primary key */ set @due_at = coalesce(@due_at, :nowAsTime) where @among_keys

-- name: revive-rows
update @table /* by primary key */
set @status = 'READY', @due_at = :nowAsTime, @attempt = 0, @crashes = 0
where @among_keys

-- name: unqueue-rows
update @table /* by primary key */
set @status = null, @due_at = null, @attempt = null, @crashes = null, @claim = null, @last_error = null,
  @lease_until = null, @requested = null
where @among_keys

-- name: lock-for-backfill
-- Apart from the update, because MySQL refuses one whose condition reads the same table.
select @row from @table /* by primary key */
where @among_keys and coalesce(@status, '-') = '-' and @is_job and @qualifies for update

-- name: first-keys
select @key from @table /* by primary key */ order by @key limit :max

-- name: next-keys
-- The first comparison is the one that MariaDB and H2 turn into a range.
select @key from @table /* by primary key */
where @first_of_key >= :key0 and (@key) > (@key_values) order by @key limit :max

-- What a worker looks for. Each query reads the range of one status: H2 repeats rows when a
-- query with a list of them is run again after it has stopped at its limit.

-- name: poll-table
-- It leaves runIf to the claim, which has a cursor for rows that never qualify.
select exists (select 1 from queue_state c where c.queue = :queue and c.paused) as paused,
  (select c.concurrency from queue_state c where c.queue = :queue) as concurrency,
  (select 1 from @table @by_order where @status = 'READY' order by @status, @due_at limit 1) as any_ready,
  (select 1 from @table @by_order where @status = 'READY' and @due_at is null limit 1) as ready_undated,
  (select 1 from @table @by_order where @status = 'SCHEDULED' and @due_at is null limit 1) as scheduled_undated,
  (select 1 from @table @by_order where @status = 'RUNNING' and @requested = 'STOP' limit 1) as any_stopping,
  (select @due_micros from @table @by_order
    where @status = 'SCHEDULED' and @due_at is not null order by @status, @due_at limit 1) - :now as due_in,
  (select min(coalesce(@lease_micros, 0)) from @table @by_order where @status = 'RUNNING') - :now as lapses_in

-- name: pick-undated-rows
select @row from @table @by_order where @status = :status and @due_at is null limit :max for update skip locked

-- name: pick-due-rows
select @row from @table @by_order
where @status = 'SCHEDULED' and @due_at <= :nowAsTime order by @status, @due_at limit :max for update skip locked

-- name: lapsed-rows
select @row from @table @by_order
where @status = 'RUNNING' and (@lease_until is null or @lease_until <= :nowAsTime) limit :max

-- name: pick-ready-rows
select @row from @table @by_order
where @status = 'READY' and @is_job and @qualifies and @due_at >= :timeAsTime
  and not exists (select 1 from queue_state c where c.queue = :queue and c.paused)
order by @status, @due_at limit :max for update skip locked

-- name: load
select count(*) as running, :now as read_at, (select rate_window from queue_state where queue = :queue) as rate_window
from @table @by_order where @status = 'RUNNING'

-- Scanning, in the order of the keys. The statuses are those from :first to :last in the alphabet.

-- name: count-statuses
select count(*)
from (select 1 as one from @table @by_order where @status between :first and :last limit :max) counted

-- name: first-keys-of-few
-- The inner limit keeps the planner from walking the primary key instead.
select @key from (select @key from @table @by_order where @status between :first and :last limit 2000000000) few
order by @key limit :max

-- name: next-keys-of-few
select @key from (select @key from @table @by_order where @status between :first and :last limit 2000000000) few
where (@key) > (@key_values) order by @key limit :max

-- name: first-keys-of-many
select @key from @table /* by primary key */
where coalesce(@status, '') between :first and :last order by @key limit :max

-- name: next-keys-of-many
select @key from @table /* by primary key */
where @first_of_key >= :key0 and (@key) > (@key_values) and coalesce(@status, '') between :first and :last
order by @key limit :max

-- Listing and counting.

-- name: page-ready
select @row, case when @due_at is null then 1 else 0 end as undated from @table @by_order
where @status = 'READY' and @is_job and case when @qualifies then 1 else 0 end = :qualifies
order by @status, @due_at limit :max offset :offset

-- name: page-overdue
select @row, case when @due_at is null then 1 else 0 end as undated from @table @by_order
where @status = 'SCHEDULED' and @due_at <= :nowAsTime and @is_job
  and case when @qualifies then 1 else 0 end = :qualifies
order by @status, @due_at limit :max offset :offset

-- name: page-delayed
select @row, case when @due_at is null then 1 else 0 end as undated from @table @by_order
where @status = 'SCHEDULED' and @due_at > :nowAsTime and @is_job order by @status, @due_at limit :max offset :offset

-- name: page-running
select @row, case when @due_at is null then 1 else 0 end as undated from @table @by_order
where @status = 'RUNNING' and @is_job order by @status, @due_at limit :max offset :offset

-- name: page-finished
select @row, case when @due_at is null then 1 else 0 end as undated from @table @by_order
where @status = :status and @is_job order by @status desc, @due_at desc limit :max offset :offset

-- name: count-ready
select count(*)
from (
  select 1 as one from @table @by_order
  where @status = 'READY' and @is_job and case when @qualifies then 1 else 0 end = :qualifies
  order by @status, @due_at limit :max) counted

-- name: count-delayed
select count(*)
from (
  select 1 as one from @table @by_order
  where @status = 'SCHEDULED' and @due_at > :nowAsTime and @is_job order by @status, @due_at limit :max) counted

-- name: tally-table
-- One row for each range of the index, of which it reads :max entries at most.
-- The first column is the state of the rows that cannot run.
select 'SCHEDULED' as state, true as due, count(*) as seen, sum(job) as jobs, sum(runnable) as runnable,
  :now - min(case when runnable = 1 then since end) as waited,
  exists (select 1 from queue_state c where c.queue = :queue and c.paused) as paused,
  (select c.concurrency from queue_state c where c.queue = :queue) as concurrency
from (
  select case when @is_job then 1 else 0 end as job, @due_micros as since,
    case when @is_job and @qualifies then 1 else 0 end as runnable
  from @table @by_order
  where @status = 'READY' order by @status, @due_at limit :max) counted
union all select 'SCHEDULED' as state, true as due, count(*) as seen, sum(job) as jobs, sum(runnable) as runnable,
  :now - min(case when runnable = 1 then since end) as waited, false, null
from (
  select case when @is_job then 1 else 0 end as job, @due_micros as since,
    case when @is_job and @qualifies then 1 else 0 end as runnable
  from @table @by_order
  where @status = 'SCHEDULED' and @due_at <= :nowAsTime order by @status, @due_at limit :max) counted
union all select 'SCHEDULED', false, count(*), sum(job), 0, null, false, null from (
  select case when @is_job then 1 else 0 end as job from @table @by_order
  where @status = 'SCHEDULED' and @due_at > :nowAsTime order by @status, @due_at limit :max) counted
union all select 'RUNNING', false, count(*), sum(job), 0, null, false, null from (
  select case when @is_job then 1 else 0 end as job from @table @by_order
  where @status = 'RUNNING' order by @status, @due_at limit :max) counted
union all select 'SUCCEEDED', false, count(*), sum(job), 0, null, false, null from (
  select case when @is_job then 1 else 0 end as job from @table @by_order
  where @status = 'SUCCEEDED' order by @status, @due_at limit :max) counted
union all select 'DEAD', false, count(*), sum(job), 0, null, false, null from (
  select case when @is_job then 1 else 0 end as job from @table @by_order
  where @status = 'DEAD' order by @status, @due_at limit :max) counted
union all select 'CANCELLED', false, count(*), sum(job), 0, null, false, null from (
  select case when @is_job then 1 else 0 end as job from @table @by_order
  where @status = 'CANCELLED' order by @status, @due_at limit :max) counted
