-- Queue's tables for H2, format 1. Times are microseconds since the epoch.

create table if not exists queue_job (
  id             varchar(36) primary key,
  queue          varchar(100) not null,
  state          varchar(16) not null,
  priority       smallint not null,
  due_at         bigint not null,
  enqueued_at    bigint not null,
  started_at     bigint,
  finished_at    bigint,
  attempts       integer default 0 not null,
  crashes        integer default 0 not null,
  claim          bigint,
  lease_until    bigint,
  stop_requested boolean default false not null,
  payload        varbinary not null,
  headers        varchar,
  errors         varchar,
  progress       varchar,
  job_key        varbinary(1020),
  order_key      varbinary(1020),
  turn_key       varbinary(1020),
  turn_at        bigint,
  sort_rank      smallint generated always as (case when state = 'ready' then -priority else 0 end),
  sort_at        bigint generated always as (coalesce(finished_at, due_at)),
  turn_due       varchar(100) generated always as
                   (case when turn_key is not null and (state = 'arrived' or finished_at is not null) then queue end)
);

create index if not exists queue_job_order on queue_job (queue, state, sort_rank, sort_at, id);
create index if not exists queue_job_line on queue_job (turn_key, queue, turn_at, id);
create index if not exists queue_job_turn_due on queue_job (turn_due, turn_at);

create table if not exists queue_history (
  id          varchar(36) not null,
  queue       varchar(100) not null,
  priority    smallint not null,
  due_at      bigint not null,
  enqueued_at bigint not null,
  started_at  bigint not null,
  finished_at bigint not null,
  attempts    integer not null,
  claim       bigint not null,
  payload     varbinary not null,
  errors      varchar,
  progress    varchar,
  job_key     varbinary(1020),
  order_key   varbinary(1020),
  primary key (queue, finished_at, id)
);

create index if not exists queue_history_id on queue_history (id);

create table if not exists queue_key (
  queue   varchar(100) not null,
  job_key varbinary(1020) not null,
  job_id  varchar(36) not null unique,
  primary key (queue, job_key)
);

create table if not exists queue_control (
  queue       varchar(100) primary key,
  paused      boolean default false not null,
  rate_window varchar(4000) default '' not null,
  consumed_to bigint default 0 not null
);

create table if not exists queue_timer (
  queue       varchar(100) not null,
  name        varbinary(1020) not null,
  check_at    bigint not null,
  last_job_id varchar(36),
  details     varchar not null,
  payload     varbinary not null,
  primary key (queue, name)
);
create index if not exists queue_timer_check on queue_timer (queue, check_at);

create table if not exists queue_format (version integer primary key);
merge into queue_format key (version) values (1);
-- Takes Queue's tables for H2 from format 1 to format 2.

-- The ids of jobs that merged into the holder of their key after the caller had been given them.
create table if not exists queue_alias (
  id     varchar(36) primary key,
  job_id varchar(36) not null
);
create index if not exists queue_alias_job on queue_alias (job_id);

-- Jobs whose key was taken over while they ran. Their replacements wait for them.
create table if not exists queue_replaced (
  job_id  varchar(36) primary key,
  queue   varchar(100) not null,
  job_key varbinary(1020) not null
);
create index if not exists queue_replaced_key on queue_replaced (queue, job_key);

-- A job's entries for look-up: a digest of each of its tags, of its tenant and of its parent.
create table if not exists queue_term (
  job_id varchar(36) not null,
  term   bigint not null,
  queue  varchar(100) not null,
  primary key (job_id, term)
);
create index if not exists queue_term_lookup on queue_term (queue, term, job_id);

-- Tenants are named by their keys, which are digests. A pause also keeps the id.
create table if not exists queue_tenant_pause (
  queue  varchar(100) not null,
  tenant varchar(40) not null,
  name   varbinary(1020) not null,
  primary key (queue, tenant)
);

create table if not exists queue_tenant_rate (
  queue        varchar(100) not null,
  tenant       varchar(40) not null,
  rate_window  varchar(4000) not null,
  needed_until bigint not null,
  primary key (queue, tenant)
);

-- The unfinished jobs that have an expiry.
create table if not exists queue_expiry (
  job_id     varchar(36) primary key,
  expires_at bigint not null,
  queue      varchar(100) not null
);
create index if not exists queue_expiry_order on queue_expiry (queue, expires_at);

-- The entries of each job's journal, such as its steps, its signals and its result.
create table if not exists queue_journal (
  queue   varchar(100) not null,
  job_id  varchar(36) not null,
  name    varbinary(1300) not null,
  content varbinary not null,
  primary key (queue, job_id, name)
);

-- Requests to wake a job that was running or locked. One without "wakes" only has the poll check that the job exists.
create table if not exists queue_wakeup (
  id     varchar(36) not null primary key,
  job_id varchar(36) not null,
  wakes  boolean not null,
  queue  varchar(100) not null
);
create index if not exists queue_wakeup_job on queue_wakeup (queue, job_id);

-- What each worker has last told about itself.
create table if not exists queue_worker (
  id       varchar(36) not null primary key,
  seen_at  bigint not null,
  valid_to bigint not null,
  details  varchar not null
);

-- The ends of watched jobs until they are acknowledged. One row holds those of one write.
create table if not exists queue_end (
  id          varchar(36) not null primary key,
  lease_until bigint not null,
  end_count   integer not null,
  content     varbinary not null
);

-- H2 alters a table by copying it, dropping it, and renaming the copy and then its indexes. A kill can interrupt that.
-- Capitals find its own tables whatever DATABASE_TO_UPPER says.
execute immediate (
  select coalesce(max(case when original.TABLE_NAME is null
      then 'alter table ' || quote_ident(made.TABLE_NAME) || ' rename to ' || quote_ident(made.copy_of)
      else 'drop table ' || quote_ident(made.TABLE_NAME) end), 'set @queuejob_ddl = 0')
  from (
    select TABLE_NAME, regexp_replace(TABLE_NAME, '_COPY_[0-9_]+$', '') as copy_of from INFORMATION_SCHEMA.TABLES
    where TABLE_SCHEMA = current_schema and regexp_like(TABLE_NAME, '^queue_(job|history|state)_COPY_[0-9_]+$', 'i')) made
  left join INFORMATION_SCHEMA.TABLES original on original.TABLE_SCHEMA = current_schema and original.TABLE_NAME = made.copy_of);
create index if not exists queue_job_order on queue_job (queue, state, sort_rank, sort_at, id);
create index if not exists queue_job_line on queue_job (turn_key, queue, turn_at, id);
create index if not exists queue_job_turn_due on queue_job (turn_due, turn_at);

alter table queue_job add column if not exists expires_at bigint;
alter table queue_job add column if not exists reason varchar(32);
alter table queue_history add column if not exists expires_at bigint;
alter table queue_history add column if not exists headers varchar;
alter table queue_job add column if not exists tenant varchar(40);
alter table queue_job alter column state set data type varchar(64);
alter table queue_job add column if not exists watchers varchar;
alter table queue_job add column if not exists may_have_entries boolean;

-- A running node of format 1 never looks at the version again, and would misread the newer jobs and timers.
-- Without these three names it can only enqueue, and finish what it has started.
alter table queue_job alter column if exists crashes rename to crash_count;
alter table queue_timer alter column if exists details rename to content;
execute immediate (
  select case when count(*) = 0 then 'alter table queue_control rename to queue_state' else 'set @queuejob_ddl = 0' end
  from INFORMATION_SCHEMA.TABLES where TABLE_SCHEMA = current_schema and upper(TABLE_NAME) = upper('queue_state'));
alter table queue_state add column if not exists concurrency integer;

-- This table stays empty. Such a node tries to fill it, and logs the name of the constraint.
create table if not exists queue_control (
  queue       varchar(100) not null primary key,
  rate_window varchar(1),
  consumed_to bigint,
  constraint queue_upgrade_this_node_to_format_2 check (queue is null)
);

merge into queue_format key (version) values (2);

create table queue_changelog (ID CHARACTER VARYING(255), AUTHOR CHARACTER VARYING(255), FILENAME CHARACTER VARYING(255), DATEEXECUTED TIMESTAMP, ORDEREXECUTED INTEGER, EXECTYPE CHARACTER VARYING(10), MD5SUM CHARACTER VARYING(35), DESCRIPTION CHARACTER VARYING(255), COMMENTS CHARACTER VARYING(255), TAG CHARACTER VARYING(255), LIQUIBASE CHARACTER VARYING(20), CONTEXTS CHARACTER VARYING(255), LABELS CHARACTER VARYING(255), DEPLOYMENT_ID CHARACTER VARYING(10));
create table scan (ocr_attempt integer, ocr_crashes integer, ocr_claim bigint, ocr_due_at timestamp(6) with time zone, ocr_lease_until timestamp(6) with time zone, ocr_requested varchar(8), ocr_status varchar(16) check ((ocr_status in ('SCHEDULED','READY','RUNNING','SUCCEEDED','DEAD','CANCELLED'))), ocr_last_error varchar(2000), id varchar(255) not null, primary key (id));
create index scan_ocr on scan (ocr_status, ocr_due_at);


insert into queue_changelog (id, author, filename, dateexecuted, orderexecuted, exectype, md5sum, description, comments, liquibase, deployment_id)
  values ('queue_format-1', 'queuejob', 'dev/queuejob/schema/changelog.xml', '2027-01-04 15:58:55.392202', 1, 'EXECUTED', '9:65af7aea7c5a6954b2555ef5c34f10da', 'sqlFile path=postgresql.sql; sqlFile path=mysql.sql; sqlFile path=h2.sql', '', '4.33.0', '9078316826');
insert into queue_changelog (id, author, filename, dateexecuted, orderexecuted, exectype, md5sum, description, comments, liquibase, deployment_id)
  values ('queue_format-2', 'queuejob', 'dev/queuejob/schema/changelog.xml', '2027-01-04 15:58:55.448735', 2, 'EXECUTED', '9:0b2e34e07a6ccb675fa6a4d061c65904', 'sqlFile path=postgresql-2.sql; sqlFile path=mysql-2.sql; sqlFile path=h2-2.sql', '', '4.33.0', '9078316826');



insert into queue_expiry (job_id, expires_at, queue)
  values ('01a2e16c-d56a-771c-a7f5-ff8de7bea5ed', 7226582400000000, 'codes');

insert into queue_history (id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload, headers)
  values ('01a2e16c-d41d-7431-8048-65a429441485', 'labels', 0, 1799078335520224, 1799078335520224, 1799078335521021, 1799078335524293, 1, -8204736534273128120, '"label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label "', '{"queue-format":"2","queue-workflow":"01a2e16c-d40a-736f-805c-1ea20ac136f6"}');
insert into queue_history (id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload, progress, job_key, headers)
  values ('01a2e16c-d80d-743b-918c-3a8e59b96e04', 'mail', 0, 1799078336526037, 1799078336526037, 1799078336630715, 1799078336636960, 1, -7651419264033599837, '"succeeded with a key"', '{"percent":40,"message":"Page 2 of 5"}', 'once', '2');
insert into queue_history (id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload)
  values ('01a2e16c-d87e-71a0-b635-58d46e718787', 'mail', 0, 1799078336638254, 1799078336638254, 1799078336742436, 1799078336745427, 1, 5294612346361617290, '"succeeded"');

insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, attempts, crash_count, claim, stop_requested, payload, headers, job_key, turn_at, reason, watchers, may_have_entries)
  values ('01a2e16c-d40a-736f-805c-1ea20ac136f6', 'checkouts', 'scheduled', 0, 1799078338550063, 1799078335500413, 1799078335543071, 0, 0, -460210003544837356, false, '"order"', '2', 'order', 1799078335500413, 'suspended', 'p 01a2e16c-d40a-736f-805c-1ea20ac136f6 jpa/labels 01a2e16c-d41d-7431-8048-65a429441485 1', true);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, turn_at)
  values ('01a2e16c-d555-72e4-b466-75ef9d476037', 'prints', 'ready', 1, 1799078335829365, 1799078335829365, 0, 0, false, '"low"', '2', 1799078335829365);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, turn_at)
  values ('01a2e16c-d557-7516-9713-58abda901f15', 'prints', 'ready', 9, 1799078335831071, 1799078335831071, 0, 0, false, '"high"', '2', 1799078335831071);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers)
  values ('01a2e16c-d55c-7370-98b9-3dc831eb9d7c', 'orders', 'ready', 0, 1799078335836167, 1799078335836167, 0, 0, false, '{"id":9007199254740993,"customer":"Zoë O''Brien \"\\\" 写真 \uD83D\uDCF7","total":19.90,"placedAt":"2026-03-04T05:06:07.123456789Z","deliverBy":"2026-10-25T02:30:00+01:00[Europe/Paris]","window":"PT1H30M","day":"FRIDAY","voucher":"123e4567-e89b-12d3-a456-426614174000","photos":{"10x15":[1,2]}}', '2');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, turn_at)
  values ('01a2e16c-d55e-74c8-9ebf-625e81ccbd3b', 'photo-shop-bc2f6467--report', 'scheduled', 0, 1799078335838082, 1799078335839232, 0, 0, false, '"report"', 1799078335839232);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, turn_at, tenant)
  values ('01a2e16c-d563-76a4-8548-a02c6b44779e', 'letters', 'ready-3000-a2tooejd13q1v0apff8dfu65', 0, 1799078335843883, 1799078335843883, 0, 0, false, '"letter"', '{"queue-format":"2","locale":"fr","tenant":"Zo\u00EB","queue-tags":"[\"customer:7\"]"}', 1799078335843883, 'a2tooejd13q1v0apff8dfu65');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, turn_at, expires_at)
  values ('01a2e16c-d56a-771c-a7f5-ff8de7bea5ed', 'codes', 'ready', 0, 1799078335851230, 1799078335851230, 0, 0, false, '"code"', 1799078335851230, 7226582400000000);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, job_key, turn_at)
  values ('01a2e16c-d56c-71f8-8476-598ee7c340be', 'prints', 'ready', 0, 1799078335852512, 1799078335852512, 0, 0, false, '"unique"', '2', 'clé', 1799078335852512);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, job_key, order_key, turn_key, turn_at)
  values ('01a2e16c-d570-7481-8ed5-e3035d18b3e1', 'prints', 'ready', 0, 1799078335857121, 1799078335857121, 0, 0, false, '"replaceable"', '2', 'draft', 'draft', 'draft', 0);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, order_key, turn_key, turn_at)
  values ('01a2e16c-d571-7761-87e2-bc98bc3902e5', 'prints', 'ready', -1000, 1799078335857431, 1799078335857431, 0, 0, false, '"first in line"', '2', 'account', 'account', 0);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, job_key, order_key, turn_key, turn_at)
  values ('01a2e16c-d571-7761-87e2-bc98bc3902e7', 'prints', 'blocked', 1000, 1799078335857878, 1799078335857878, 0, 0, false, '"second in line"', '2', 'second', 'account', 'account', 1799078335857878);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, order_key, turn_key, turn_at)
  values ('01a2e16c-d57a-7624-9897-3457d0d5d127', 'prints', 'arrived', 1000, 1799078335866295, 1799078335866295, 0, 0, false, '"third in line"', '2', 'account', 'account', 1799078335866295);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, finished_at, attempts, crash_count, claim, stop_requested, payload, headers, progress, job_key, turn_at)
  values ('01a2e16c-d80d-743b-918c-3a8e59b96e04', 'mail', 'succeeded', 0, 1799078336526037, 1799078336526037, 1799078336630715, 1799078336636960, 1, 0, -7651419264033599837, false, '"succeeded with a key"', '2', '{"percent":40,"message":"Page 2 of 5"}', 'once', 1799078336526037);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, finished_at, attempts, crash_count, stop_requested, payload, reason)
  values ('01a2e16c-d8ea-7719-9157-28566d6fc0ef', 'mail', 'cancelled', 0, 1799078336746766, 1799078336746766, 1799078336747402, 0, 0, false, '"cancelled"', 'requested');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, attempts, crash_count, claim, lease_until, stop_requested, payload)
  values ('01a2e16c-d8eb-7386-bda7-14e7e16d8014', 'mail', 'running', 0, 1799078336747775, 1799078336747775, 1799078336853932, 0, 0, -3797100027064438428, 1799078341053932, true, '"asked to stop"');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, finished_at, attempts, crash_count, claim, stop_requested, payload, errors, may_have_entries)
  values ('01a2e16c-d958-70cc-9ef4-a6b488f3f4da', 'mail', 'dead', 0, 1799078336856412, 1799078336856412, 1799078336958305, 1799078336959665, 1, 0, 2481212514752230473, false, '"dead"', '[{"attempt":1,"at":"2026-03-04T05:06:07.123456Z","type":"java.io.IOException","message":"The caf\u00E9 is \"closed\"","stackTrace":"java.io.IOException: The caf\u00E9 is \"closed\"\n\tat shop.Mailer.send(Mailer.java:7)"}]', true);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, attempts, crash_count, claim, lease_until, stop_requested, payload)
  values ('01a2e16c-d9c0-70af-a1ca-88b96634adbe', 'mail', 'running', 0, 1799078336961012, 1799078336961012, 1799078337064851, 0, 0, -6337950037736179908, 1799078341264851, false, '"abandoned"');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, attempts, crash_count, claim, stop_requested, payload, errors, may_have_entries)
  values ('01a2e16c-da2b-715e-8aa1-ae0e9090ceee', 'mail', 'scheduled', 0, 1799078341370605, 1799078337067377, 1799078337169395, 1, 0, -1906391840912172018, false, '"retrying"', '[{"attempt":1,"at":"2026-03-04T05:06:07.123456Z","type":"java.io.IOException","message":"The caf\u00E9 is \"closed\"","stackTrace":"java.io.IOException: The caf\u00E9 is \"closed\"\n\tat shop.Mailer.send(Mailer.java:7)"}]', true);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers)
  values ('01a2e16c-da92-7124-b4f2-4681529cc9f8', 'mail', 'ready', 0, 1799078337171136, 1799078337171136, 0, 0, false, '"ready"', '{"traceparent":"00-0123456789abcdef0123456789abcdef-0123456789abcdef-01"}');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, turn_at)
  values ('01a2e16c-da93-73b8-9866-5509b626bb0d', 'mail', 'scheduled', 0, 1799078341371397, 1799078337171397, 0, 0, false, '"delayed"', 1799078337171397);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, turn_at)
  values ('01a2e16c-da93-73b8-9866-5509b626bb0e', 'mail', 'scheduled', 0, 7226582400000000, 1799078337171555, 0, 0, false, '"distant"', 1799078337171555);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers)
  values ('01a2e16c-ec38-749d-884b-da770dd81c0a', 'queue-outbox-redis', 'ready', 0, 1799078341689092, 1799078341689092, 0, 0, false, '"plain"', '{"queue-format":"2","outbox.queue":"remote"}');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, job_key, order_key, turn_key, turn_at)
  values ('01a2e16c-ec39-7556-9ef3-41a1e98b04d0', 'queue-outbox-redis', 'arrived', 0, 1799078341690563, 1799078341690563, 0, 0, false, '"keyed"', '{"outbox.priority":"5","outbox.unique-key":"cl\u00E9","queue-format":"2","outbox.queue":"remote","outbox.order-key":"account"}', '01a2e16c-ec39-7556-9ef3-41a1e98b04d1 remote a28cca724a993e4d2632421255a6f085', 'remote e268443e43d93dab7ebef303bbe9642f', 'remote e268443e43d93dab7ebef303bbe9642f', 1799078341690563);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, order_key, turn_key, turn_at)
  values ('01a2e16c-ec3b-7317-b3f9-e6797afa0c26', 'queue-outbox-redis', 'arrived', 0, 1799078371691283, 1799078341691283, 0, 0, false, 'null', '{"outbox.signpost-to":"01a2e16c-ec39-7556-9ef3-41a1e98b04d0"}', 'remote a28cca724a993e4d2632421255a6f085 signposts', 'remote a28cca724a993e4d2632421255a6f085 signposts', 1799078341691283);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, job_key, order_key, turn_key, turn_at)
  values ('01a2e16c-ec3b-7317-b3f9-e6797afa0c28', 'queue-outbox-redis', 'arrived', 0, 1799078341691792, 1799078341691792, 0, 0, false, '"delayed"', '{"outbox.replace-key":"draft","queue-format":"2","outbox.delay":"PT4.2S","outbox.queue":"remote"}', '01a2e16c-ec39-7556-9ef3-41a1e98b04d1 remote f91b2829bf8603e358094e1dedb6f947', 'remote f91b2829bf8603e358094e1dedb6f947', 'remote f91b2829bf8603e358094e1dedb6f947', 1799078341691792);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers)
  values ('01a2e16c-ec3b-7317-b3f9-e6797afa0c2a', 'queue-outbox-redis', 'ready', 0, 1799078341692055, 1799078341692055, 0, 0, false, '"timed"', '{"queue-format":"2","outbox.queue":"remote","outbox.time":"2026-03-04T05:06:07.123456Z"}');

insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-d40a-736f-805c-1ea20ac136f6', 'signal/4/note/00066440911c68f901a2e16c-d413-744f-a103-a6d998fffe72', 'v"fragile"');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-d40a-736f-805c-1ea20ac136f6', 'step/end/6/charge/2147483647', x'00000001000001a2e16cd415000001a2e16cd41500000010612073746570206f6620537472696e670000000076227265636569707422');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-d40a-736f-805c-1ea20ac136f6', 'step/begin/5/label/2147483647', x'00000002000001a2e16cd416000001a2e16cd41600000006612063616c6c0000002430316132653136632d643431642d373433312d383034382d363561343239343431343835');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-d40a-736f-805c-1ea20ac136f6', 'step/size/01a2e16c-d41d-7431-8048-65a429441485', x'00000002000001a2e16cd416000001a2e16cd41b00000006612063616c6c0000000c31206a70612f6c6162656c73');
insert into queue_journal (queue, job_id, name, content)
  values ('labels', '01a2e16c-d41d-7431-8048-65a429441485', 'result', 'v4200');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-d40a-736f-805c-1ea20ac136f6', 'group/01a2e16c-d41d-7431-8048-65a429441485/count/ended', '1');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-d40a-736f-805c-1ea20ac136f6', 'group/01a2e16c-d41d-7431-8048-65a429441485/outcome/00000000/88129a09', x'00000000000000057634323030');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-d40a-736f-805c-1ea20ac136f6', 'step/end/5/label/2147483647', x'00000002000001a2e16cd437000001a2e16cd43800000011612063616c6c206f6620496e7465676572000000007634323030');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-d40a-736f-805c-1ea20ac136f6', 'step/end/3/ask/2147483647', x'00000003000001a2e16cd438000001a2e16cd4380000000e612073746570206f6620566f69640000000030');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-d40a-736f-805c-1ea20ac136f6', 'step/begin/4/rest/2147483647', x'00000004000001a2e16cd439000001a2e16cd439000000076120736c6565700000001e323032372d30312d30345431353a35383a35382e3534353038363432305a566f6964');

insert into queue_key (queue, job_key, job_id)
  values ('checkouts', 'order', '01a2e16c-d40a-736f-805c-1ea20ac136f6');
insert into queue_key (queue, job_key, job_id)
  values ('prints', 'clé', '01a2e16c-d56c-71f8-8476-598ee7c340be');
insert into queue_key (queue, job_key, job_id)
  values ('prints', 'draft', '01a2e16c-d570-7481-8ed5-e3035d18b3e1');
insert into queue_key (queue, job_key, job_id)
  values ('prints', 'second', '01a2e16c-d571-7761-87e2-bc98bc3902e7');
insert into queue_key (queue, job_key, job_id)
  values ('mail', 'once', '01a2e16c-d80d-743b-918c-3a8e59b96e04');
insert into queue_key (queue, job_key, job_id)
  values ('queue-outbox-redis', '01a2e16c-ec39-7556-9ef3-41a1e98b04d1 remote a28cca724a993e4d2632421255a6f085', '01a2e16c-ec39-7556-9ef3-41a1e98b04d0');
insert into queue_key (queue, job_key, job_id)
  values ('queue-outbox-redis', '01a2e16c-ec39-7556-9ef3-41a1e98b04d1 remote f91b2829bf8603e358094e1dedb6f947', '01a2e16c-ec3b-7317-b3f9-e6797afa0c28');


insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('checkouts', false, ' ', 1799078365485120);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('labels', false, ' ', 1799078365485120);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('orders', true, ' ', 0);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('prints', false, ' ', 0);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('mail', false, ' 1799078341840000:1 1799078341944000:1 1799078342152000:1 1799078342256000:1 1799078342360000:1 1799078342464000:1', 0);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('queue-outbox-redis', false, ' ', 1799078371672156);

insert into queue_tenant_pause (queue, tenant, name)
  values ('letters', 'a2tooejd13q1v0apff8dfu65', 'Zoë');


insert into queue_term (job_id, term, queue)
  values ('01a2e16c-d563-76a4-8548-a02c6b44779e', 1485349580331146440, 'letters');
insert into queue_term (job_id, term, queue)
  values ('01a2e16c-d563-76a4-8548-a02c6b44779e', 5817397526244422687, 'letters');

insert into queue_timer (queue, name, check_at, last_job_id, content, payload)
  values ('photo-shop-bc2f6467--report', '', 1799078336000000, '01a2e16c-d55e-74c8-9ebf-625e81ccbd3b', '{"schedule":{"cron":"* * * * * *","zone":"Europe/Paris","fixedRate":null,"fixedDelay":null,"misfire":"CATCH_UP","overlap":"ALLOW"},"nextAt":"2027-01-04T15:58:56Z","lastAt":"2027-01-04T15:58:55.838082Z","displaced":[],"challengedAt":null}', '"report"');
insert into queue_timer (queue, name, check_at, content, payload)
  values ('digests', 'customer-7', 1799078336874000, '{"schedule":{"cron":null,"zone":null,"fixedRate":"PT1S","fixedDelay":null,"misfire":"CATCH_UP","overlap":"ALLOW"},"nextAt":"2027-01-04T15:58:56.873799Z","lastAt":null,"displaced":[],"challengedAt":null,"headers":{"queue-format":"2"}}', '"digest"');


insert into queue_worker (id, seen_at, valid_to, details)
  values ('6fcc4ca8-48f4-4e7b-bb44-65286499de18', 1799078341677179, 1799078341677179, '{"node":"aea65fb4-dd59-4e75-a154-7fb26c6b7e44","host":"vm","seenAt":"2027-01-04T15:59:01.677158037Z","queues":{"queue-outbox-redis":{"configured":2,"concurrency":2,"batchSize":500,"running":0}}}');

insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_lease_until, ocr_requested, ocr_status, id)
  values (1, 0, 8613251141077332848, '2027-01-04 15:58:55.87479+00', '2027-01-04 15:59:00.18622+00', 'AGAIN', 'RUNNING', 'requested again');
insert into scan (ocr_attempt, ocr_claim, ocr_due_at, ocr_status, id)
  values (1, 5525114749125228973, '2027-01-04 15:58:56.097577+00', 'SUCCEEDED', 'succeeded');
insert into scan (ocr_attempt, ocr_crashes, ocr_due_at, ocr_status, id)
  values (0, 0, '2027-01-04 15:58:56.099496+00', 'CANCELLED', 'cancelled');
insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_lease_until, ocr_requested, ocr_status, id)
  values (1, 0, 8954177047277315044, '2027-01-04 15:58:56.101682+00', '2027-01-04 15:59:00.40539+00', 'STOP', 'RUNNING', 'asked to stop');
insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_status, ocr_last_error, id)
  values (1, 0, 4015208098604147710, '2027-01-04 15:58:56.31298+00', 'DEAD', 'Attempt 1 at 2026-03-04T05:06:07.123456Z: java.io.IOException: The café is "closed"', 'dead');
insert into scan (ocr_attempt, ocr_claim, ocr_due_at, ocr_lease_until, ocr_status, id)
  values (1, -9026419523213079595, '2027-01-04 15:58:56.314037+00', '2027-01-04 15:59:00.617456+00', 'RUNNING', 'abandoned');
insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_status, ocr_last_error, id)
  values (1, 0, 5295399492061296299, '2027-01-04 15:59:00.722575+00', 'SCHEDULED', 'Attempt 1 at 2026-03-04T05:06:07.123456Z: java.io.IOException: The café is "closed"', 'retrying');
insert into scan (ocr_due_at, ocr_status, id)
  values ('2027-01-04 15:58:56.523261+00', 'READY', 'ready');
insert into scan (ocr_due_at, ocr_status, id)
  values ('2027-01-04 15:59:00.7244+00', 'SCHEDULED', 'delayed');
insert into scan (id)
  values ('not queued');
