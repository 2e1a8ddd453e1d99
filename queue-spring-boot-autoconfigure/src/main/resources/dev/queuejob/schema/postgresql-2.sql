-- Takes Queue's tables for PostgreSQL from format 1 to format 2.

-- The ids of jobs that merged into the holder of their key after the caller had been given them.
create table if not exists queue_alias (
  id     uuid primary key,
  job_id uuid not null
);
create index if not exists queue_alias_job on queue_alias (job_id);

-- Jobs whose key was taken over while they ran. Their replacements wait for them.
create table if not exists queue_replaced (
  job_id  uuid primary key,
  queue   text collate "C" not null,
  job_key bytea not null
);
create index if not exists queue_replaced_key on queue_replaced (queue, job_key);

-- A job's entries for look-up: a digest of each of its tags, of its tenant and of its parent.
create table if not exists queue_term (
  job_id uuid not null,
  term   bigint not null,
  queue  text collate "C" not null,
  primary key (job_id, term)
) with (autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);
create index if not exists queue_term_lookup on queue_term (queue, term, job_id) where queue is not null;

-- The unfinished jobs that have an expiry. As an index on the job table, it would have to be built from every job.
create table if not exists queue_expiry (
  job_id     uuid primary key,
  expires_at bigint not null,
  queue      text collate "C" not null
) with (autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);
create index if not exists queue_expiry_order on queue_expiry (queue, expires_at);

-- Tenants are named by their keys, which are digests. A pause also keeps the id.
create table if not exists queue_tenant_pause (
  queue  text collate "C" not null,
  tenant text collate "C" not null,
  name   bytea not null,
  primary key (queue, tenant)
);

create table if not exists queue_tenant_rate (
  queue        text collate "C" not null,
  tenant       text collate "C" not null,
  rate_window  text not null,
  needed_until bigint not null,
  primary key (queue, tenant)
) with (autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

-- The entries of each job's journal, such as its steps, its signals and its result.
create table if not exists queue_journal (
  queue   text collate "C" not null,
  job_id  uuid not null,
  name    bytea not null,
  content bytea not null,
  primary key (queue, job_id, name)
) with (autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

-- Requests to wake a job that was running or locked. One without "wakes" only has the poll check that the job exists.
create table if not exists queue_wakeup (
  id     uuid not null primary key,
  job_id uuid not null,
  wakes  boolean not null,
  queue  text collate "C" not null
) with (autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);
create index if not exists queue_wakeup_job on queue_wakeup (queue, job_id) where queue is not null;

-- What each worker has last told about itself.
create table if not exists queue_worker (
  id       text collate "C" not null primary key,
  seen_at  bigint not null,
  valid_to bigint not null,
  details  text not null
);

-- The ends of watched jobs until they are acknowledged. One row holds those of one write.
create table if not exists queue_end (
  id          uuid not null primary key,
  lease_until bigint not null,
  end_count   integer not null,
  content     bytea not null
) with (autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

alter table queue_end alter content set storage external;

-- Waiting for these locks holds up every enqueue, so that wait is short. The first locks hold up only a vacuum.
do 'begin lock table queue_control, queue_timer, queue_job, queue_history in share update exclusive mode; end';
set local lock_timeout = '2s';
do 'begin lock table queue_control, queue_timer, queue_job, queue_history; end';

-- Columns without a default change only the catalog.
alter table queue_job add column if not exists expires_at bigint, add column if not exists reason text;
alter table queue_history add column if not exists expires_at bigint, add column if not exists headers text;
alter table queue_job add column if not exists tenant text collate "C";
alter table queue_job add column if not exists watchers text, add column if not exists may_have_entries boolean;

-- A succeeded job that keeps its row in queue_job has its payload only there.
alter table queue_history alter payload drop not null;

-- The default compression takes longer than all else that is done with a large job. Where the server has no lz4,
-- large values are stored as they are. Neither change rewrites a row.
do 'begin
  execute ''alter table queue_job alter payload set compression lz4, alter errors set compression lz4'';
  execute ''alter table queue_journal alter content set compression lz4'';
  execute ''alter table queue_history alter payload set compression lz4, alter errors set compression lz4'';
exception when syntax_error or feature_not_supported then
  alter table queue_job alter payload set storage external, alter errors set storage external;
  alter table queue_journal alter content set storage external;
  alter table queue_history alter payload set storage external, alter errors set storage external;
end';
-- A row of the history never changes, so it keeps its values unless they overflow its page.
alter table queue_history set (toast_tuple_target = 8160);

-- A running node of format 1 never looks at the version again, and would misread the newer jobs and timers.
-- Without these three names it can only enqueue, and finish what it has started.
do 'begin alter table queue_job rename crashes to crash_count; exception when undefined_column then null; end';
do 'begin alter table queue_timer rename details to content; exception when undefined_column then null; end';
do 'begin alter table queue_control rename to queue_state; exception when duplicate_table then null; end';
alter table queue_state add column if not exists concurrency integer;

-- This table stays empty. Such a node tries to fill it, and logs the name of the constraint.
create table if not exists queue_control (
  queue       varchar(100) not null primary key,
  rate_window varchar(1),
  consumed_to bigint,
  constraint queue_upgrade_this_node_to_format_2 check (queue is null)
);

-- Changes a setting until the transaction ends. RDS Proxy pins a connection whose client calls set_config itself.
create or replace function queue_set_local(setting text, new_value text) returns text language sql
  as 'select pg_catalog.set_config(setting, new_value, true)';

insert into queue_format values (2) on conflict do nothing;
