-- Queue's tables for PostgreSQL, format 1. Times are microseconds since the epoch.

-- A claim changes no indexed column and finds room on its row's page, so it writes to no index.
-- That is why a running job is a ready one with a lease, and why queue_claim lists them.
-- The indexes use expressions, because generated columns are parsed again for each statement.
create table if not exists queue_job (
  id             uuid primary key,
  due_at         bigint not null,
  enqueued_at    bigint not null,
  started_at     bigint,
  finished_at    bigint,
  claim          bigint,
  lease_until    bigint,
  turn_at        bigint,
  attempts       integer not null default 0,
  crashes        integer not null default 0,
  priority       smallint not null,
  stop_requested boolean not null default false,
  queue          text collate "C" not null,
  state          text collate "C" not null,
  payload        bytea not null,
  headers        text,
  errors         text,
  progress       text,
  job_key        bytea,
  order_key      bytea,
  turn_key       bytea
) with (fillfactor = 45, autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

-- "where queue is not null" keeps look-ups by id alone off an index. Once a drained table has
-- been vacuumed, the planner would as soon read the whole of it as use the primary key.
create index if not exists queue_job_order on queue_job
  (queue, state, (case when state = 'ready' then -priority else 0 end), coalesce(finished_at, due_at), id)
  include (due_at, finished_at, priority) where queue is not null;
create index if not exists queue_job_line on queue_job (turn_key, queue, turn_at, id) where turn_key is not null;
create index if not exists queue_job_turn_due on queue_job
  ((case when state = 'arrived' or finished_at is not null then queue end), turn_at)
  where turn_key is not null and (state = 'arrived' or finished_at is not null);

create table if not exists queue_claim (
  queue text collate "C" not null,
  claim bigint not null,
  ids   uuid[] not null,
  primary key (queue, claim)
);
alter table queue_claim alter ids set storage external;

create table if not exists queue_history (
  id          uuid not null,
  due_at      bigint not null,
  enqueued_at bigint not null,
  started_at  bigint not null,
  finished_at bigint not null,
  claim       bigint not null,
  attempts    integer not null,
  priority    smallint not null,
  queue       text collate "C" not null,
  payload     bytea not null,
  errors      text,
  progress    text,
  job_key     bytea,
  order_key   bytea,
  primary key (id, finished_at)
) with (autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

create index if not exists queue_history_order on queue_history (queue, finished_at, id) where queue is not null;

create table if not exists queue_key (
  queue   text collate "C" not null,
  job_key bytea not null,
  job_id  uuid not null unique,
  primary key (queue, job_key)
);

create table if not exists queue_control (
  queue       text collate "C" primary key,
  paused      boolean not null default false,
  rate_window text not null default '',
  consumed_to bigint not null default 0
);

create table if not exists queue_timer (
  queue       text collate "C" not null,
  name        bytea not null,
  check_at    bigint not null,
  last_job_id text,
  details     text not null,
  payload     bytea not null,
  primary key (queue, name)
);
create index if not exists queue_timer_check on queue_timer (queue, check_at);

create table if not exists queue_format (version integer primary key);
insert into queue_format values (1) on conflict do nothing;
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

create table queue_changelog (id varchar(255), author varchar(255), filename varchar(255), dateexecuted timestamp, orderexecuted int4, exectype varchar(10), md5sum varchar(35), description varchar(255), comments varchar(255), tag varchar(255), liquibase varchar(20), contexts varchar(255), labels varchar(255), deployment_id varchar(10));
create table scan (ocr_attempt integer, ocr_crashes integer, ocr_claim bigint, ocr_due_at timestamp(6) with time zone, ocr_lease_until timestamp(6) with time zone, ocr_requested varchar(8), ocr_status varchar(16) check ((ocr_status in ('SCHEDULED','READY','RUNNING','SUCCEEDED','DEAD','CANCELLED'))), ocr_last_error varchar(2000), id varchar(255) not null, primary key (id));
create index scan_ocr on scan (ocr_status, ocr_due_at);


insert into queue_changelog (id, author, filename, dateexecuted, orderexecuted, exectype, md5sum, description, comments, liquibase, deployment_id)
  values ('queue_format-1', 'queuejob', 'dev/queuejob/schema/changelog.xml', '2027-01-04 15:58:37.565114', 1, 'EXECUTED', '9:17b5c654ca1a8e8acefed0d2af90e91b', 'sqlFile path=postgresql.sql; sqlFile path=mysql.sql; sqlFile path=h2.sql', '', '4.33.0', '9078316826');
insert into queue_changelog (id, author, filename, dateexecuted, orderexecuted, exectype, md5sum, description, comments, liquibase, deployment_id)
  values ('queue_format-2', 'queuejob', 'dev/queuejob/schema/changelog.xml', '2027-01-04 15:58:37.627204', 2, 'EXECUTED', '9:a82be2d841fba0000563dc347cdce218', 'sqlFile path=postgresql-2.sql; sqlFile path=mysql-2.sql; sqlFile path=h2-2.sql', '', '4.33.0', '9078316826');

insert into queue_claim (queue, claim, ids)
  values ('labels', 8400209216344667247, '{01a2e16c-8f98-7192-94f1-f871bece0c2f}');
insert into queue_claim (queue, claim, ids)
  values ('checkouts', 4206801676860222207, '{01a2e16c-8f4c-739b-a4be-6c0c82b83757}');
insert into queue_claim (queue, claim, ids)
  values ('mail', -635938355384133230, '{01a2e16c-9bfb-745b-9a3d-2576b002f86e}');
insert into queue_claim (queue, claim, ids)
  values ('mail', 2344089872423315123, '{01a2e16c-9cd3-724a-ae4f-5d56641103de}');
insert into queue_claim (queue, claim, ids)
  values ('mail', 242183483128350568, '{01a2e16c-9d3c-710c-9298-1eb12f393dc3}');



insert into queue_expiry (job_id, expires_at, queue)
  values ('01a2e16c-97e5-7118-a14d-3bc6d6237457', 7226582400000000, 'codes');

insert into queue_history (id, due_at, enqueued_at, started_at, finished_at, claim, attempts, priority, queue, payload, headers)
  values ('01a2e16c-8f98-7192-94f1-f871bece0c2f', 1799078318016126, 1799078318016126, 1799078318019631, 1799078318031389, 8400209216344667247, 1, 0, 'labels', '"label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label "', '{"queue-format":"2","queue-workflow":"01a2e16c-8f4c-739b-a4be-6c0c82b83757"}');
insert into queue_history (id, due_at, enqueued_at, started_at, finished_at, claim, attempts, priority, queue, progress, job_key, headers)
  values ('01a2e16c-9b0e-75eb-b76a-b8081f3352d5', 1799078320911416, 1799078320911416, 1799078321020997, 1799078321031269, 1580561372455152505, 1, 0, 'mail', '{"percent":40,"message":"Page 2 of 5"}', 'once', '2');
insert into queue_history (id, due_at, enqueued_at, started_at, finished_at, claim, attempts, priority, queue, payload)
  values ('01a2e16c-9b88-76c7-a849-1dd033566e71', 1799078321032860, 1799078321032860, 1799078321137776, 1799078321139731, 2613168620404468970, 1, 0, 'mail', '"succeeded"');

insert into queue_job (id, due_at, enqueued_at, started_at, claim, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers, job_key, reason, watchers, may_have_entries)
  values ('01a2e16c-8f4c-739b-a4be-6c0c82b83757', 1799078321094556, 1799078317914311, 1799078318105682, 4206801676860222207, 1799078317914311, 0, 0, 0, false, 'checkouts', 'scheduled', '"order"', '2', 'order', 'suspended', 'p 01a2e16c-8f4c-739b-a4be-6c0c82b83757 jpa/labels 01a2e16c-8f98-7192-94f1-f871bece0c2f 1', true);
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers)
  values ('01a2e16c-9769-72e5-90ce-6e5a45c5b9f2', 1799078319979861, 1799078319979861, 1799078319979861, 0, 0, 1, false, 'prints', 'ready', '"low"', '2');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers)
  values ('01a2e16c-976d-7790-a2a4-d4464cb40546', 1799078319982890, 1799078319982890, 1799078319982890, 0, 0, 9, false, 'prints', 'ready', '"high"', '2');
insert into queue_job (id, due_at, enqueued_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers)
  values ('01a2e16c-978e-726b-b93d-5bcfbe2afae9', 1799078320016701, 1799078320016701, 0, 0, 0, false, 'orders', 'ready', '{"id":9007199254740993,"customer":"Zoë O''Brien \\"\\\\\\" 写真 \\uD83D\\uDCF7","total":19.90,"placedAt":"2026-03-04T05:06:07.123456789Z","deliverBy":"2026-10-25T02:30:00+01:00[Europe/Paris]","window":"PT1H30M","day":"FRIDAY","voucher":"123e4567-e89b-12d3-a456-426614174000","photos":{"10x15":[1,2]}}', '2');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload)
  values ('01a2e16c-97b2-73fa-9bf6-74856dd1af1a', 1799078320044004, 1799078320056149, 1799078320056149, 0, 0, 0, false, 'photo-shop-bc2f6467--report', 'scheduled', '"report"');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers, tenant)
  values ('01a2e16c-97c2-77d8-9048-fe77dc28ee6d', 1799078320069837, 1799078320069837, 1799078320069837, 0, 0, 0, false, 'letters', 'ready-3000-a2tooejd13q1v0apff8dfu65', '"letter"', '{"queue-format":"2","locale":"fr","tenant":"Zo\u00EB","queue-tags":"[\"customer:7\"]"}', 'a2tooejd13q1v0apff8dfu65');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, expires_at)
  values ('01a2e16c-97e5-7118-a14d-3bc6d6237457', 1799078320110582, 1799078320110582, 1799078320110582, 0, 0, 0, false, 'codes', 'ready', '"code"', 7226582400000000);
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers, job_key)
  values ('01a2e16c-97f1-7530-9ce4-c40c59271d35', 1799078320114407, 1799078320114407, 1799078320114407, 0, 0, 0, false, 'prints', 'ready', '"unique"', '2', 'clé');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers, job_key, order_key, turn_key)
  values ('01a2e16c-97f3-702c-a764-c5c146af4468', 1799078320115775, 1799078320115775, 0, 0, 0, 0, false, 'prints', 'ready', '"replaceable"', '2', 'draft', 'draft', 'draft');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers, order_key, turn_key)
  values ('01a2e16c-97f4-77f1-a57a-1c9037f50020', 1799078320117292, 1799078320117292, 0, 0, 0, -1000, false, 'prints', 'ready', '"first in line"', '2', 'account', 'account');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers, job_key, order_key, turn_key)
  values ('01a2e16c-97f7-7798-9aa5-3764057954a7', 1799078320119787, 1799078320119787, 1799078320119787, 0, 0, 1000, false, 'prints', 'blocked', '"second in line"', '2', 'second', 'account', 'account');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers, order_key, turn_key)
  values ('01a2e16c-980b-71df-8a02-dd633979283c', 1799078320140506, 1799078320140506, 1799078320140506, 0, 0, 1000, false, 'prints', 'arrived', '"third in line"', '2', 'account', 'account');
insert into queue_job (id, due_at, enqueued_at, started_at, finished_at, claim, attempts, crash_count, priority, stop_requested, queue, state, payload, errors, may_have_entries)
  values ('01a2e16c-9c66-77e5-be5b-e092cb9e4e96', 1799078321254993, 1799078321254993, 1799078321358119, 1799078321362640, -501073175187611267, 1, 0, 0, false, 'mail', 'dead', '"dead"', '[{"attempt":1,"at":"2026-03-04T05:06:07.123456Z","type":"java.io.IOException","message":"The caf\u00E9 is \"closed\"","stackTrace":"java.io.IOException: The caf\u00E9 is \"closed\"\n\tat shop.Mailer.send(Mailer.java:7)"}]', true);
insert into queue_job (id, due_at, enqueued_at, started_at, finished_at, claim, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers, progress, job_key)
  values ('01a2e16c-9b0e-75eb-b76a-b8081f3352d5', 1799078320911416, 1799078320911416, 1799078321020997, 1799078321031269, 1580561372455152505, 1799078320911416, 1, 0, 0, false, 'mail', 'succeeded', '"succeeded with a key"', '2', '{"percent":40,"message":"Page 2 of 5"}', 'once');
insert into queue_job (id, due_at, enqueued_at, started_at, claim, lease_until, attempts, crash_count, priority, stop_requested, queue, state, payload)
  values ('01a2e16c-9cd3-724a-ae4f-5d56641103de', 1799078321363982, 1799078321363982, 1799078321467088, 2344089872423315123, 1799078325667088, 0, 0, 0, false, 'mail', 'ready', '"abandoned"');
insert into queue_job (id, due_at, enqueued_at, finished_at, attempts, crash_count, priority, stop_requested, queue, state, payload, reason)
  values ('01a2e16c-9bf4-727c-a7fb-73914dab409b', 1799078321140766, 1799078321140766, 1799078321146616, 0, 0, 0, false, 'mail', 'cancelled', '"cancelled"', 'requested');
insert into queue_job (id, due_at, enqueued_at, started_at, claim, lease_until, attempts, crash_count, priority, stop_requested, queue, state, payload)
  values ('01a2e16c-9bfb-745b-9a3d-2576b002f86e', 1799078321148026, 1799078321148026, 1799078321251506, -635938355384133230, 1799078325451506, 0, 0, 0, true, 'mail', 'ready', '"asked to stop"');
insert into queue_job (id, due_at, enqueued_at, started_at, claim, attempts, crash_count, priority, stop_requested, queue, state, payload, errors, may_have_entries)
  values ('01a2e16c-9d3c-710c-9298-1eb12f393dc3', 1799078325774834, 1799078321468509, 1799078321571501, 242183483128350568, 1, 0, 0, false, 'mail', 'scheduled', '"retrying"', '[{"attempt":1,"at":"2026-03-04T05:06:07.123456Z","type":"java.io.IOException","message":"The caf\u00E9 is \"closed\"","stackTrace":"java.io.IOException: The caf\u00E9 is \"closed\"\n\tat shop.Mailer.send(Mailer.java:7)"}]', true);
insert into queue_job (id, due_at, enqueued_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers)
  values ('01a2e16c-9da7-7059-8962-f436e21a7402', 1799078321576599, 1799078321576599, 0, 0, 0, false, 'mail', 'ready', '"ready"', '{"traceparent":"00-0123456789abcdef0123456789abcdef-0123456789abcdef-01"}');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload)
  values ('01a2e16c-9da9-75ed-85de-fd58afc6d62d', 1799078325777601, 1799078321577601, 1799078321577601, 0, 0, 0, false, 'mail', 'scheduled', '"delayed"');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload)
  values ('01a2e16c-9daa-76d2-9f65-e6efb47dff31', 7226582400000000, 1799078321578276, 1799078321578276, 0, 0, 0, false, 'mail', 'scheduled', '"distant"');
insert into queue_job (id, due_at, enqueued_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers)
  values ('01a2e16c-b2b6-71b1-9d37-5bee0454741a', 1799078326972168, 1799078326972168, 0, 0, 0, false, 'queue-outbox-redis', 'ready', '"plain"', '{"queue-format":"2","outbox.queue":"remote"}');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers, job_key, order_key, turn_key)
  values ('01a2e16c-b2bd-729b-abda-2b5a9c143d09', 1799078326978806, 1799078326978806, 1799078326978806, 0, 0, 0, false, 'queue-outbox-redis', 'arrived', '"keyed"', '{"outbox.priority":"5","outbox.unique-key":"cl\u00E9","queue-format":"2","outbox.queue":"remote","outbox.order-key":"account"}', '01a2e16c-b2bd-729b-abda-2b5a9c143d0a remote a28cca724a993e4d2632421255a6f085', 'remote e268443e43d93dab7ebef303bbe9642f', 'remote e268443e43d93dab7ebef303bbe9642f');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers, order_key, turn_key)
  values ('01a2e16c-b2c3-7656-8dc3-df634791c59e', 1799078356981111, 1799078326981111, 1799078326981111, 0, 0, 0, false, 'queue-outbox-redis', 'arrived', 'null', '{"outbox.signpost-to":"01a2e16c-b2bd-729b-abda-2b5a9c143d09"}', 'remote a28cca724a993e4d2632421255a6f085 signposts', 'remote a28cca724a993e4d2632421255a6f085 signposts');
insert into queue_job (id, due_at, enqueued_at, turn_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers, job_key, order_key, turn_key)
  values ('01a2e16c-b2c5-7673-8b24-dd222ee7fc6b', 1799078326982568, 1799078326982568, 1799078326982568, 0, 0, 0, false, 'queue-outbox-redis', 'arrived', '"delayed"', '{"outbox.replace-key":"draft","queue-format":"2","outbox.delay":"PT4.2S","outbox.queue":"remote"}', '01a2e16c-b2bd-729b-abda-2b5a9c143d0a remote f91b2829bf8603e358094e1dedb6f947', 'remote f91b2829bf8603e358094e1dedb6f947', 'remote f91b2829bf8603e358094e1dedb6f947');
insert into queue_job (id, due_at, enqueued_at, attempts, crash_count, priority, stop_requested, queue, state, payload, headers)
  values ('01a2e16c-b2c6-7593-8060-fc3dfd4ca333', 1799078326983330, 1799078326983330, 0, 0, 0, false, 'queue-outbox-redis', 'ready', '"timed"', '{"queue-format":"2","outbox.queue":"remote","outbox.time":"2026-03-04T05:06:07.123456Z"}');

insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-8f4c-739b-a4be-6c0c82b83757', 'signal/4/note/00066440901091b501a2e16c-8f8e-7585-b919-aea56ee234cf', 'v"fragile"');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-8f4c-739b-a4be-6c0c82b83757', 'step/end/6/charge/2147483647', '\x00000001000001a2e16c8f75000001a2e16c8f7600000010612073746570206f6620537472696e670000000076227265636569707422');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-8f4c-739b-a4be-6c0c82b83757', 'step/begin/5/label/2147483647', '\x00000002000001a2e16c8f90000001a2e16c8fa200000006612063616c6c0000002430316132653136632d386639382d373139322d393466312d663837316265636530633266');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-8f4c-739b-a4be-6c0c82b83757', 'step/size/01a2e16c-8f98-7192-94f1-f871bece0c2f', '\x00000002000001a2e16c8f90000001a2e16c8fbe00000006612063616c6c0000000c31206a70612f6c6162656c73');
insert into queue_journal (queue, job_id, name, content)
  values ('labels', '01a2e16c-8f98-7192-94f1-f871bece0c2f', 'result', 'v4200');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-8f4c-739b-a4be-6c0c82b83757', 'group/01a2e16c-8f98-7192-94f1-f871bece0c2f/outcome/00000000/88129a09', '\x00000000000000057634323030');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-8f4c-739b-a4be-6c0c82b83757', 'group/01a2e16c-8f98-7192-94f1-f871bece0c2f/count/ended', '1');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-8f4c-739b-a4be-6c0c82b83757', 'step/end/5/label/2147483647', '\x00000002000001a2e16c8ffb000001a2e16c8ffe00000011612063616c6c206f6620496e7465676572000000007634323030');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-8f4c-739b-a4be-6c0c82b83757', 'step/end/3/ask/2147483647', '\x00000003000001a2e16c9006000001a2e16c90060000000e612073746570206f6620566f69640000000030');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-8f4c-739b-a4be-6c0c82b83757', 'step/begin/4/rest/2147483647', '\x00000004000001a2e16c9008000001a2e16c9009000000076120736c6565700000001e323032372d30312d30345431353a35383a34312e3038393131363332305a566f6964');

insert into queue_key (queue, job_key, job_id)
  values ('checkouts', 'order', '01a2e16c-8f4c-739b-a4be-6c0c82b83757');
insert into queue_key (queue, job_key, job_id)
  values ('prints', 'clé', '01a2e16c-97f1-7530-9ce4-c40c59271d35');
insert into queue_key (queue, job_key, job_id)
  values ('prints', 'draft', '01a2e16c-97f3-702c-a764-c5c146af4468');
insert into queue_key (queue, job_key, job_id)
  values ('prints', 'second', '01a2e16c-97f7-7798-9aa5-3764057954a7');
insert into queue_key (queue, job_key, job_id)
  values ('mail', 'once', '01a2e16c-9b0e-75eb-b76a-b8081f3352d5');
insert into queue_key (queue, job_key, job_id)
  values ('queue-outbox-redis', '01a2e16c-b2bd-729b-abda-2b5a9c143d0a remote a28cca724a993e4d2632421255a6f085', '01a2e16c-b2bd-729b-abda-2b5a9c143d09');
insert into queue_key (queue, job_key, job_id)
  values ('queue-outbox-redis', '01a2e16c-b2bd-729b-abda-2b5a9c143d0a remote f91b2829bf8603e358094e1dedb6f947', '01a2e16c-b2c5-7673-8b24-dd222ee7fc6b');


insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('checkouts', false, ' ', 1799078347791842);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('labels', false, ' ', 1799078347791842);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('orders', true, ' ', 0);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('prints', false, ' ', 0);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('mail', false, ' 1799078326240000:1 1799078326344000:1 1799078326552000:1 1799078326656000:1 1799078326760000:1 1799078326864000:1', 0);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('queue-outbox-redis', false, ' ', 1799078356944832);

insert into queue_tenant_pause (queue, tenant, name)
  values ('letters', 'a2tooejd13q1v0apff8dfu65', 'Zoë');


insert into queue_term (job_id, term, queue)
  values ('01a2e16c-97c2-77d8-9048-fe77dc28ee6d', 1485349580331146440, 'letters');
insert into queue_term (job_id, term, queue)
  values ('01a2e16c-97c2-77d8-9048-fe77dc28ee6d', 5817397526244422687, 'letters');

insert into queue_timer (queue, name, check_at, last_job_id, content, payload)
  values ('photo-shop-bc2f6467--report', '', 1799078321000000, '01a2e16c-97b2-73fa-9bf6-74856dd1af1a', '{"schedule":{"cron":"* * * * * *","zone":"Europe/Paris","fixedRate":null,"fixedDelay":null,"misfire":"CATCH_UP","overlap":"ALLOW"},"nextAt":"2027-01-04T15:58:41Z","lastAt":"2027-01-04T15:58:40.044004Z","displaced":[],"challengedAt":null}', '"report"');
insert into queue_timer (queue, name, check_at, content, payload)
  values ('digests', 'customer-7', 1799078321158000, '{"schedule":{"cron":null,"zone":null,"fixedRate":"PT1S","fixedDelay":null,"misfire":"CATCH_UP","overlap":"ALLOW"},"nextAt":"2027-01-04T15:58:41.157467Z","lastAt":null,"displaced":[],"challengedAt":null,"headers":{"queue-format":"2"}}', '"digest"');


insert into queue_worker (id, seen_at, valid_to, details)
  values ('d0863ee3-5fe7-4a7d-95e6-2eb5be7b3b56', 1799078326951613, 1799078326951613, '{"node":"f00c0d41-eec2-464f-bf1a-bb26c59fa620","host":"vm","seenAt":"2027-01-04T15:58:46.951056937Z","queues":{"queue-outbox-redis":{"configured":2,"concurrency":2,"batchSize":500,"running":0}}}');

insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_lease_until, ocr_requested, ocr_status, id)
  values (1, 0, -5353169724824466952, '2027-01-04 15:58:40.163956+00', '2027-01-04 15:58:44.539307+00', 'AGAIN', 'RUNNING', 'requested again');
insert into scan (ocr_attempt, ocr_claim, ocr_due_at, ocr_status, id)
  values (1, 7365554762751530642, '2027-01-04 15:58:40.465593+00', 'SUCCEEDED', 'succeeded');
insert into scan (ocr_attempt, ocr_crashes, ocr_due_at, ocr_status, id)
  values (0, 0, '2027-01-04 15:58:40.470346+00', 'CANCELLED', 'cancelled');
insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_lease_until, ocr_requested, ocr_status, id)
  values (1, 0, 3899689819666877445, '2027-01-04 15:58:40.471935+00', '2027-01-04 15:58:44.776468+00', 'STOP', 'RUNNING', 'asked to stop');
insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_status, ocr_last_error, id)
  values (1, 0, -451531042300001225, '2027-01-04 15:58:40.687654+00', 'DEAD', 'Attempt 1 at 2026-03-04T05:06:07.123456Z: java.io.IOException: The café is "closed"', 'dead');
insert into scan (ocr_attempt, ocr_claim, ocr_due_at, ocr_lease_until, ocr_status, id)
  values (1, 2904885648692977612, '2027-01-04 15:58:40.691649+00', '2027-01-04 15:58:44.996356+00', 'RUNNING', 'abandoned');
insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_status, ocr_last_error, id)
  values (1, 0, -2638678759860310004, '2027-01-04 15:58:45.102812+00', 'SCHEDULED', 'Attempt 1 at 2026-03-04T05:06:07.123456Z: java.io.IOException: The café is "closed"', 'retrying');
insert into scan (ocr_due_at, ocr_status, id)
  values ('2027-01-04 15:58:40.904062+00', 'READY', 'ready');
insert into scan (ocr_due_at, ocr_status, id)
  values ('2027-01-04 15:58:45.107741+00', 'SCHEDULED', 'delayed');
insert into scan (id)
  values ('not queued');
