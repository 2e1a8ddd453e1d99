-- PostgreSQL's spellings, and its own statements.
--
-- A running job stays 'ready' and has a lease, so that a claim changes no index. queue_claim lists those jobs.

-- phrase: :now
-- now() is the start of the transaction. The subquery is evaluated once, not for each row.
(select cast(date_part('epoch', statement_timestamp()) * 1000000 as bigint))

-- phrase: sort_rank
-- This and the next two are columns elsewhere, and here expressions that the indexes hold.
case when state = 'ready' then -priority else 0 end

-- phrase: sort_at
coalesce(finished_at, due_at)

-- phrase: turn_due
case when state = 'arrived' or finished_at is not null then queue end

-- phrase: where turn_due
-- The condition of the partial index. Only that index has the expression, so no planner prefers another.
where turn_key is not null and (state = 'arrived' or finished_at is not null) and turn_due

-- phrase: :id
cast(:id as uuid)

-- phrase: :lastId
cast(:lastId as uuid)

-- phrase: :alias
cast(:alias as uuid)

-- phrase: :wakeup
cast(:wakeup as uuid)

-- phrase: :delay
cast(:delay as bigint)

-- phrase: in (:ids)
= any (cast(:ids as uuid[]))

-- phrase: in (:queues)
= any (:queues)

-- phrase: :expiryDelay
cast(:expiryDelay as bigint)

-- phrase: in (:claims)
= any (cast(:claims as bigint[]))

-- phrase: in (:terms)
= any (cast(:terms as bigint[]))

-- phrase: and state = 'ready'
and state = 'ready' and lease_until is null

-- phrase: and state between 'ready' and 'ready-9'
and state between 'ready' and 'ready-9' and lease_until is null

-- phrase: and state between 'ready-1' and 'ready-9'
and state between 'ready-1' and 'ready-9' and lease_until is null

-- phrase: and state between :fromState and :toState
and state between :fromState and :toState and lease_until is null

-- phrase: sort_at >= :fromAt and (sort_at > :fromAt or id > :id)
(sort_at, id) > (:fromAt, :id)

-- phrase: order by queue, state, sort_rank, sort_at, id limit 1) as first_ready
-- Any ready job will do, and the entries of running and deleted jobs come first.
order by queue desc, state desc, sort_rank desc, sort_at desc, id desc limit 1) as first_ready

-- phrase: in (:tenants)
= any (:tenants)

-- phrase: state = 'running' and queue = :queue
lease_until is not null and id = any (array(select unnest(ids) from queue_claim where queue = :queue))

-- phrase: state = 'running' and queue = c.queue
lease_until is not null and id = any (array(select unnest(ids) from queue_claim where queue = c.queue))

-- phrase: join queue_job /* by primary key */ on id = page_id
-- This and the next look each row up, however large the planner takes the page to be.
cross join lateral (select * from queue_job where id = page_id limit 1) job

-- phrase: join queue_history /* by queue_history_id */ on id = page_id
cross join lateral (select * from queue_history where id = page_id limit 1) job

-- phrase: history_payload
-- The history has no copy of the payload of a job that has kept its row.
coalesce(payload, (select kept from (select id as kept_id, payload as kept from queue_job) jobs where kept_id = id), '')

-- name: lock-key-at-once
-- Elsewhere, locking a key that is absent would lock its neighbours out.
select job_id as id from queue_key where queue = :queue and job_key = :key for update

-- name: offer-key
insert into queue_key (queue, job_key, job_id) values (:queue, :key, :id) on conflict do nothing

-- name: note-replaced
insert into queue_replaced (job_id, queue, job_key) values (:id, :queue, :key) on conflict do nothing

-- name: register-queue
insert into queue_state (queue, rate_window) values (:queue, ' ') on conflict do nothing

-- name: register-and-lock-queue
-- A conflict locks the row, even though the condition then leaves it as it is.
insert into queue_state (queue, rate_window) values (:queue, ' ') on conflict (queue) do update set paused = false where false

-- name: pause-tenant
insert into queue_tenant_pause (queue, tenant, name) values (:queue, :tenant, :name) on conflict do nothing

-- name: ready-without-tenant
-- This and the next read backwards, because the entries of running and deleted jobs come first.
select state from queue_job
where queue = :queue and state = 'ready' and sort_rank = :rank
order by queue desc, state desc, sort_rank desc, sort_at desc, id desc limit 1

-- name: next-tenants
with recursive walk (found, step) as (
  select cast(:toState as text) collate "C", 0
  union all
  select (
      select state from queue_job
      where queue = :queue and state > :fromState and state < walk.found and lease_until is null
      order by queue desc, state desc limit 1),
    step + 1
  from walk where found is not null and step < :max)
select found as state from walk where step > 0 and found is not null

-- name: waiting-heads
select id, turn_key
from (
  select h.*
  from queue_job j,
    lateral (
      select id, turn_key, turn_at from queue_job
      where turn_key = j.order_key and queue = j.queue and finished_at is null
      order by turn_key, queue, turn_at, id limit 1) h
  where j.id in (:ids)) heads
where turn_at <> 0

-- name: scan-term
-- With "term = :term", the primary key would give this order too.
select job_id as id from queue_term
where queue = :queue and (term, job_id) > (:term, :id) and term <= :term order by queue, term, job_id limit :max

-- name: longest-wait
select :now - min(
  (select sort_at from queue_job
    where queue = :queue and state = 'ready' and sort_rank = ranks.x
    order by queue, state, sort_rank, sort_at, id limit 1))
from generate_series(:first, :last) as ranks (x)

-- name: add-record
insert into queue_timer (queue, name, check_at, last_job_id, content, payload)
values (:queue, :name, :checkAt, :lastJobId, :details, :payload) on conflict do nothing

-- name: read-records
-- This and the next look each name up. Given a list, a plan made for a small table reads all of a queue's records.
select found.*
from unnest(cast(:names as bytea[])) as wanted (name),
  lateral (
    select queue, name, check_at, last_job_id, content, payload from queue_timer
    where queue = :queue and name = wanted.name and check_at + 0 <= :now limit 1) found

-- name: lock-free-records
select found.*
from unnest(cast(:names as bytea[])) as wanted (name),
  lateral (
    select queue, name, check_at, last_job_id, content, payload from queue_timer
    where queue = :queue and name = wanted.name for update skip locked) found

-- name: steady-plans
-- A queue table goes from empty to huge between two runs of ANALYZE, so plans must not
-- depend on its statistics. These settings last until the end of the transaction.
select queue_set_local('enable_seqscan', 'off'), queue_set_local('enable_bitmapscan', 'off'),
  queue_set_local('enable_sort', 'off'), queue_set_local('enable_hashjoin', 'off'),
  queue_set_local('enable_mergejoin', 'off'), queue_set_local('jit', 'off'),
  queue_set_local('plan_cache_mode', 'force_generic_plan');

-- name: plan-by-key
-- The same for a statement in the application's transaction, which gets its own settings back.
select queue_set_local('queuejob.seqscan', current_setting('enable_seqscan')), queue_set_local('enable_seqscan', 'off'),
  queue_set_local('queuejob.plans', current_setting('plan_cache_mode')),
  queue_set_local('plan_cache_mode', 'force_generic_plan');

-- name: plan-as-before
; select queue_set_local('enable_seqscan', current_setting('queuejob.seqscan')),
  queue_set_local('plan_cache_mode', current_setting('queuejob.plans'))

-- name: plan-by-key-without-waits
-- For the enqueues of several callers, of whom none may be kept waiting by another's locked key.
select queue_set_local('enable_seqscan', 'off'), queue_set_local('plan_cache_mode', 'force_generic_plan'),
  queue_set_local('lock_timeout', '5ms');

-- name: offer-keys
-- Returns the jobs whose keys were free, and are now theirs.
insert into queue_key (queue, job_key, job_id)
select :queue, unnest(cast(:keys as bytea[])), unnest(cast(:ids as uuid[])) on conflict do nothing returning job_id as id

-- name: lock-holders
-- Returns each key that nobody else has locked, and the columns of "lock-jobs" for its holder, if that is free too.
select held.job_key as held_key, holder.*
from unnest(cast(:keys as bytea[])) as wanted (job_key),
  lateral (
    select job_key, job_id from queue_key where queue = :queue and job_key = wanted.job_key for update skip locked) held,
  lateral (
    select id, queue, state, lease_until, due_at, expires_at, :now as read_at, job_key, turn_key, headers, reason,
      may_have_entries, watchers is not null as watched
    from queue_job where id = held.job_id for update skip locked) holder

-- name: insert-jobs
-- In the select list the arrays are read in step, and an empty one gives nulls. After "from",
-- each would be copied first. The casts are for a driver that sends parameters without types.
insert into queue_job (
  id, queue, state, priority, due_at, enqueued_at, expires_at, payload, headers, job_key, order_key, turn_key, turn_at,
  tenant, watchers)
select cast(id as uuid), coalesce(queue, :queue), coalesce(state, 'ready'), coalesce(priority, 0),
  coalesce(due_at, :now + coalesce(delay, 0)), :now, coalesce(expires_at, :now + expires_in), payload,
  coalesce(headers, :sharedHeaders), job_key, order_key, order_key, :now, tenant, coalesce(watchers, :sharedWatchers)
from (
  select unnest(cast(:ids as text[])) as id, unnest(cast(:queues as text[])) as queue,
    unnest(cast(:states as text[])) as state, unnest(cast(:priorities as integer[])) as priority,
    unnest(cast(:delays as bigint[])) as delay, unnest(cast(:times as bigint[])) as due_at,
    unnest(cast(:expiryDelays as bigint[])) as expires_in, unnest(cast(:expiryTimes as bigint[])) as expires_at,
    unnest(cast(:payloads as bytea[])) as payload, unnest(cast(:headers as text[])) as headers,
    unnest(cast(:orderKeys as bytea[])) as order_key, unnest(cast(:tenants as text[])) as tenant,
    unnest(cast(:keys as bytea[])) as job_key, unnest(cast(:watchers as text[])) as watchers) job

-- name: insert-indexed-job
-- Adds a job with its key, its terms and its expiry. If another job has the key, it adds nothing and gives no row.
with own_key as (
    insert into queue_key (queue, job_key, job_id) select :queue, :key, :id where cast(:key as bytea) is not null
    on conflict do nothing returning job_id),
  job as (
    insert into queue_job (
      id, queue, state, priority, due_at, enqueued_at, expires_at, payload, headers, job_key, order_key, turn_key,
      turn_at, tenant, watchers)
    select :id, :queue, :state, :priority, coalesce(:time, :now + :delay), :now,
      coalesce(:expiryTime, :now + :expiryDelay), :payload, :headers, :key, :orderKey, :orderKey, :now, :tenant, :watchers
    where cast(:key as bytea) is null or exists (select 1 from own_key)
    returning id, queue, expires_at),
  terms as (insert into queue_term (job_id, term, queue) select id, unnest(cast(:terms as bigint[])), queue from job),
  expiry as (
    insert into queue_expiry (job_id, expires_at, queue)
    select id, expires_at, queue from job where expires_at is not null)
select id from job

-- name: insert-plain-jobs
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, payload, headers, watchers)
select cast(unnest(cast(:ids as text[])) as uuid), :queue, 'ready', 0, :now, :now, unnest(cast(:payloads as bytea[])),
  :headers, :watchers

-- name: insert-terms
insert into queue_term (job_id, term, queue)
select job_id, term, coalesce(queue, :queue)
from (
  select unnest(cast(:ids as uuid[])) as job_id, unnest(cast(:terms as bigint[])) as term,
    unnest(cast(:queues as text[])) as queue) entry

-- name: add-entries
insert into queue_journal (queue, job_id, name, content)
select unnest(cast(:queues as text[])), unnest(cast(:ids as uuid[])), unnest(cast(:names as bytea[])),
  unnest(cast(:payloads as bytea[]))
on conflict do nothing

-- name: add-and-name-entries
insert into queue_journal (queue, job_id, name, content)
select unnest(cast(:queues as text[])), unnest(cast(:ids as uuid[])), unnest(cast(:names as bytea[])),
  unnest(cast(:payloads as bytea[]))
on conflict do nothing returning job_id, name

-- name: lock-counters
-- It adds those that are missing. The update changes nothing, but locks and returns a counter that exists.
insert into queue_journal as counter (queue, job_id, name, content)
select unnest(cast(:queues as text[])), unnest(cast(:ids as uuid[])), unnest(cast(:names as bytea[])),
  unnest(cast(:payloads as bytea[]))
on conflict (queue, job_id, name) do update set content = counter.content returning job_id, name, content

-- name: claim
-- The array is computed once, so the limit holds under any plan.
-- If tenants have ready jobs, it claims nothing and gives a row of nulls.
with tenants as (
    select 1 from queue_job where queue = :queue and state between 'ready-1' and 'ready-9' order by queue, state limit 1),
  jobs as (
  update queue_job
  set claim = :claim, started_at = :now, lease_until = :now + :lease, progress = null
  where ctid = any (array(
      select ctid
      from (
        select ctid, sum(bytes) over (rows unbounded preceding) - bytes as bytes_before
        from (
          select ctid, octet_length(payload) as bytes from queue_job
          where queue = :queue and state = 'ready'
            and (sort_rank, sort_at) >= (:fromRank, :fromAt)
            and not exists (select 1 from queue_state c where c.queue = :queue and c.paused)
            and not exists (select 1 from tenants)
          order by queue, state, sort_rank, sort_at, id limit :max for update skip locked) locked) sized
      where bytes_before < :maxBytes))
  returning id, payload, attempts, crash_count, due_at, started_at, errors, headers, priority, job_key is not null as keyed,
    turn_key is not null as ordered, enqueued_at, expires_at, may_have_entries),
  listed as (insert into queue_claim select :queue, :claim, array_agg(id) from jobs having count(*) > 0),
  spent as (delete from queue_claim where queue = :queue and claim = any (:spent))
select * from jobs union all select jobs.* from tenants left join jobs on false

-- name: claim-all-if-few
-- Claims every ready job, so that no turns need to be dealt, and returns the columns of "claim-of-tenants".
-- If the jobs are too many or a tenant is paused, it claims nothing and gives a row of nulls.
with ready as (
    select ctid, octet_length(payload) as bytes from queue_job
    where queue = :queue and state between 'ready' and 'ready-9'
      and not exists (select 1 from queue_state c where c.queue = :queue and c.paused)
    order by queue, state, sort_rank, sort_at, id limit :max),
  refusal as (
    select 1
    where exists (select 1 from queue_tenant_pause where queue = :queue)
      or (select count(*) = :max or sum(bytes) >= :maxBytes from ready)),
  jobs as (
    update queue_job
    set claim = :claim, started_at = :now, lease_until = :now + :lease, progress = null
    where ctid = any (array(
        select ctid from queue_job
        where ctid = any (array(select ctid from ready)) and lease_until is null and not exists (select 1 from refusal)
        for update skip locked))
    returning id, payload, attempts, crash_count, due_at, started_at, errors, headers, priority,
      job_key is not null as keyed, turn_key is not null as ordered, enqueued_at, expires_at, may_have_entries, state),
  listed as (insert into queue_claim select :queue, :claim, array_agg(id) from jobs having count(*) > 0),
  spent as (delete from queue_claim where queue = :queue and claim = any (:spent))
select * from jobs union all select jobs.* from refusal left join jobs on false

-- name: claim-of-tenants
-- Returns the columns of "claim", and then the state.
with jobs as (
  update queue_job
  set claim = :claim, started_at = :now, lease_until = :now + :lease, progress = null
  where ctid = any (array(
      select ctid
      from (
        select ctid, sum(bytes) over (rows unbounded preceding) - bytes as bytes_before
        from unnest(cast(:states as text[]), cast(:ranks as integer[]), cast(:fromAts as bigint[]),
            cast(:quotas as integer[])) as quota (of_state, of_rank, from_at, most),
          lateral (
            select ctid, octet_length(payload) as bytes from queue_job
            where queue = :queue and state = of_state and sort_rank = of_rank and sort_at >= from_at
              and lease_until is null
            order by queue, state, sort_rank, sort_at, id limit most for update skip locked) locked) sized
      where bytes_before < :maxBytes))
  returning id, payload, attempts, crash_count, due_at, started_at, errors, headers, priority, job_key is not null as keyed,
    turn_key is not null as ordered, enqueued_at, expires_at, may_have_entries, state),
  listed as (insert into queue_claim select :queue, :claim, array_agg(id) from jobs having count(*) > 0),
  spent as (delete from queue_claim where queue = :queue and claim = any (:spent))
select * from jobs

-- name: move-to-history
with held as (
  delete from queue_job
  where id in (:ids) and claim in (:claims) and lease_until is not null and watchers is null
  returning id, queue, priority, due_at, enqueued_at, started_at, :now as finished_at, attempts + 1 as attempts, claim,
    payload, errors, progress, job_key, order_key, headers, expires_at)
insert into queue_history (
  id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload, errors, progress,
  job_key, order_key, headers, expires_at)
select * from held

-- name: move-to-history-unless-locked
-- A delete has no "nowait". The subquery runs once, before any row is locked.
with held as (
  delete from queue_job
  where id in (:ids) and claim in (:claims) and lease_until is not null and watchers is null
    and (select queue_set_local('lock_timeout', '20ms')) is not null
  returning id, queue, priority, due_at, enqueued_at, started_at, :now as finished_at, attempts + 1 as attempts, claim,
    payload, errors, progress, job_key, order_key, headers, expires_at)
insert into queue_history (
  id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload, errors, progress,
  job_key, order_key, headers, expires_at)
select * from held

-- name: move-to-history-with-watchers
-- Like the one before, but it also moves watched jobs, and returns the ids of the jobs that have the same watchers.
with held as (
    delete from queue_job
    where id in (:ids) and claim in (:claims) and lease_until is not null
      and (select queue_set_local('lock_timeout', '20ms')) is not null
    returning id, queue, priority, due_at, enqueued_at, started_at, attempts, claim, payload, errors, progress, job_key,
      order_key, headers, expires_at, watchers),
  moved as (
    insert into queue_history (
      id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload, errors, progress,
      job_key, order_key, headers, expires_at)
    select id, queue, priority, due_at, enqueued_at, started_at, :now, attempts + 1, claim, payload, errors, progress,
      job_key, order_key, headers, expires_at
    from held)
select string_agg(cast(id as text), ' ') as ids, watchers from held group by watchers

-- name: move-to-history-and-pass-turn
-- A job whose successor is simply waiting gives it the turn, and goes unless a key points to it. Any other keeps its
-- row, which tells OrderKeyScheduler to look at its line: a job that this statement cannot see may be joining it.
-- A row that is kept also keeps the only copy of its payload.
with held as (
    select id, queue, priority, due_at, enqueued_at, started_at, :now as finished_at, attempts + 1 as attempts, claim,
      payload, errors, progress, job_key, order_key, headers, expires_at, turn_key, turn_at
    from queue_job
    where id in (:ids) and claim in (:claims) and lease_until is not null and watchers is null for update skip locked),
  successors as (
    select held.id as holder, successor.id
    from held,
      lateral (
        select id from queue_job
        where turn_key = held.turn_key and queue = held.queue and turn_at > 0 and finished_at is null
        order by turn_key, queue, turn_at, id limit 1) head,
      lateral (
        select id from queue_job
        where id = head.id and state = 'blocked' and job_key is null and due_at <= :now for update skip locked) successor
    where held.turn_at = 0 and held.job_key is null),
  admitted as (
    update queue_job set state = ready_state, turn_at = 0 where id = any (array(select id from successors))),
  gone as (delete from queue_job where id = any (array(select holder from successors))),
  kept as (
    update queue_job set state = 'succeeded', attempts = attempts + 1, lease_until = null, finished_at = :now
    where id = any (array(select id from held except select holder from successors))),
  copied as (
    insert into queue_history (
      id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload, errors, progress,
      job_key, order_key, headers, expires_at)
    select id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim,
      case when id in (select holder from successors) then payload end, errors, progress,
      job_key, order_key, headers, expires_at
    from held)
select id, id in (select holder from successors) as passed from held

-- name: settle-alike
-- Does what "settle" does for many jobs, whose ids ascend. width_bucket finds a job's place in the arrays,
-- since the plan of a join would depend on the table's statistics.
update queue_job
set state = case when :state = 'ready' then ready_state else :state end,
  reason = :reason, attempts = attempts + :spent, lease_until = null,
  errors = coalesce((select cast(:errors as text[]))[width_bucket(id, (select cast(:ids as uuid[])))], errors),
  crash_count = case when :clearsCrashes then 0 else crash_count end,
  due_at = coalesce(:now + (select cast(:delays as bigint[]))[width_bucket(id, (select cast(:ids as uuid[])))], due_at),
  finished_at = case when :finished then :now end, may_have_entries = true
where id in (:ids)

-- name: make-due-ready
update queue_job set state = ready_state, reason = null
where ctid = any (array(
    select ctid from queue_job
    where queue = :queue and state = 'scheduled' and sort_rank = 0 and sort_at <= :now
    order by queue, state, sort_rank, sort_at, id limit :max for update skip locked))

-- name: delete-history
delete from queue_history
where ctid = any (array(
    select ctid from queue_history
    where queue = :queue and finished_at between :startAt and :edgeAt and (finished_at < :edgeAt or id <= :id)
    order by queue, finished_at, id limit :max))

-- name: remove-from-claims
update queue_claim set ids = array(select unnest(ids) except select unnest(cast(:ids as uuid[])))
where queue = :queue and ids && cast(:ids as uuid[])

-- name: delete-history-with-terms
-- Returns the ids of the deleted jobs, with spaces between.
with gone as (
    delete from queue_history
    where ctid = any (array(
        select ctid from queue_history
        where queue = :queue and finished_at between :startAt and :edgeAt and (finished_at < :edgeAt or id <= :id)
        order by queue, finished_at, id limit :max))
    returning id),
  terms as (
    delete from queue_term
    where job_id = any (array(select id from gone))
      and (select 1 from queue_term where queue = :queue order by queue, term, job_id limit 1) = 1)
select string_agg(cast(id as text), ' ') from gone

-- name: leftovers-between
-- Probes each table from which JobEraser.deleteLeftovers deletes.
(select 1 from queue_journal where queue = :queue and job_id between :id and :lastId order by queue, job_id, name limit 1)
union all (select 1 from queue_wakeup where queue = :queue and job_id between :id and :lastId order by queue, job_id limit 1)
union all (select 1 from queue_expiry where job_id between :id and :lastId order by job_id limit 1)

-- name: delete-spent-claims
delete from queue_claim
where ctid = any (array(
    select ctid from queue_claim c
    where queue = :queue
      and not exists (
        select 1 from queue_job where id = any (c.ids) and claim = c.claim and lease_until is not null offset 0)
      for update skip locked))

-- name: notify
-- A wake-up is worthless after a restart, so its commit need not wait for the disk.
select pg_notify('queue_wakeups', :message), queue_set_local('synchronous_commit', 'off')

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

-- name: stop-waiting-for-locks
select queue_set_local('lock_timeout', '5ms')

-- name: own-schema
-- The schema of the tables if they exist, and otherwise where they will be created.
select coalesce(
  (select n.nspname from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.oid = to_regclass(:name)),
  current_schema())
