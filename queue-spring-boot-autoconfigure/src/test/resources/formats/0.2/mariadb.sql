-- Queue's tables for MySQL and MariaDB, format 1. Times are microseconds since the epoch.
-- All text is ASCII: JSON is stored escaped, and keys and payloads are bytes.

create table if not exists queue_job (
  id             char(36) not null primary key,
  queue          varchar(100) not null,
  state          varchar(16) not null,
  priority       smallint not null,
  due_at         bigint not null,
  enqueued_at    bigint not null,
  started_at     bigint,
  finished_at    bigint,
  attempts       integer not null default 0,
  crashes        integer not null default 0,
  claim          bigint,
  lease_until    bigint,
  stop_requested boolean not null default false,
  payload        longblob not null,
  headers        mediumtext,
  errors         mediumtext,
  progress       text,
  job_key        varbinary(1020),
  order_key      varbinary(1020),
  turn_key       varbinary(1020),
  turn_at        bigint,
  sort_rank      smallint generated always as (case when state = 'ready' then -priority else 0 end) stored,
  sort_at        bigint generated always as (coalesce(finished_at, due_at)) stored,
  turn_due       varchar(100) generated always as
                   (case when turn_key is not null and (state = 'arrived' or finished_at is not null) then queue end) stored,
  index queue_job_order (queue, state, sort_rank, sort_at, id),
  index queue_job_line (turn_key, queue, turn_at, id),
  index queue_job_turn_due (turn_due, turn_at)
) engine = InnoDB row_format = dynamic character set ascii collate ascii_bin;

create table if not exists queue_history (
  id          char(36) not null,
  queue       varchar(100) not null,
  priority    smallint not null,
  due_at      bigint not null,
  enqueued_at bigint not null,
  started_at  bigint not null,
  finished_at bigint not null,
  attempts    integer not null,
  claim       bigint not null,
  payload     longblob not null,
  errors      mediumtext,
  progress    text,
  job_key     varbinary(1020),
  order_key   varbinary(1020),
  primary key (queue, finished_at, id),
  index queue_history_id (id)
) engine = InnoDB row_format = dynamic character set ascii collate ascii_bin;

create table if not exists queue_key (
  queue   varchar(100) not null,
  job_key varbinary(1020) not null,
  job_id  char(36) not null,
  primary key (queue, job_key),
  index queue_key_job (job_id)
) engine = InnoDB row_format = dynamic character set ascii collate ascii_bin;

create table if not exists queue_control (
  queue       varchar(100) not null primary key,
  paused      boolean not null default false,
  rate_window varchar(4000) not null default '',
  consumed_to bigint not null default 0
) engine = InnoDB character set ascii collate ascii_bin;

create table if not exists queue_timer (
  queue       varchar(100) not null,
  name        varbinary(1020) not null,
  check_at    bigint not null,
  last_job_id char(36),
  details     mediumtext not null,
  payload     longblob not null,
  primary key (queue, name),
  index queue_timer_check (queue, check_at)
) engine = InnoDB row_format = dynamic character set ascii collate ascii_bin;

create table if not exists queue_format (version integer not null primary key) engine = InnoDB;
insert into queue_format values (1) on duplicate key update version = version;
-- Takes Queue's tables for MySQL and MariaDB from format 1 to format 2.

-- The ids of jobs that merged into the holder of their key after the caller had been given them.
create table if not exists queue_alias (
  id     char(36) not null primary key,
  job_id char(36) not null,
  index queue_alias_job (job_id)
) engine = InnoDB character set ascii collate ascii_bin;

-- Jobs whose key was taken over while they ran. Their replacements wait for them.
create table if not exists queue_replaced (
  job_id  char(36) not null primary key,
  queue   varchar(100) not null,
  job_key varbinary(1020) not null,
  index queue_replaced_key (queue, job_key)
) engine = InnoDB row_format = dynamic character set ascii collate ascii_bin;

-- A job's entries for look-up: a digest of each of its tags, of its tenant and of its parent.
create table if not exists queue_term (
  job_id char(36) not null,
  term   bigint not null,
  queue  varchar(100) not null,
  primary key (job_id, term),
  index queue_term_lookup (queue, term, job_id)
) engine = InnoDB character set ascii collate ascii_bin;

-- The unfinished jobs that have an expiry. An index on the job table would have an entry for every job.
create table if not exists queue_expiry (
  job_id     char(36) not null primary key,
  expires_at bigint not null,
  queue      varchar(100) not null,
  index queue_expiry_order (queue, expires_at)
) engine = InnoDB character set ascii collate ascii_bin;

-- Tenants are named by their keys, which are digests. A pause also keeps the id.
create table if not exists queue_tenant_pause (
  queue  varchar(100) not null,
  tenant varchar(40) not null,
  name   varbinary(1020) not null,
  primary key (queue, tenant)
) engine = InnoDB character set ascii collate ascii_bin;

create table if not exists queue_tenant_rate (
  queue        varchar(100) not null,
  tenant       varchar(40) not null,
  rate_window  varchar(4000) not null,
  needed_until bigint not null,
  primary key (queue, tenant)
) engine = InnoDB character set ascii collate ascii_bin;

-- The state of a tenant's ready job holds the tenant's key. A longer varchar changes only the catalog.
alter table queue_job modify state varchar(64) not null;

-- The entries of each job's journal, such as its steps, its signals and its result.
create table if not exists queue_journal (
  queue   varchar(100) not null,
  job_id  char(36) not null,
  name    varbinary(1300) not null,
  content longblob not null,
  primary key (queue, job_id, name)
) engine = InnoDB row_format = dynamic character set ascii collate ascii_bin;

-- Requests to wake a job that was running or locked. One without "wakes" only has the poll check that the job exists.
create table if not exists queue_wakeup (
  id     char(36) not null primary key,
  job_id char(36) not null,
  wakes  boolean not null,
  queue  varchar(100) not null,
  index queue_wakeup_job (queue, job_id)
) engine = InnoDB row_format = dynamic character set ascii collate ascii_bin;

-- What each worker has last told about itself.
create table if not exists queue_worker (
  id       varchar(36) not null primary key,
  seen_at  bigint not null,
  valid_to bigint not null,
  details  mediumtext not null
) engine = InnoDB character set ascii collate ascii_bin;

-- The ends of watched jobs until they are acknowledged. One row holds those of one write.
create table if not exists queue_end (
  id          char(36) not null primary key,
  lease_until bigint not null,
  end_count   integer not null,
  content     longblob not null
) engine = InnoDB row_format = dynamic character set ascii collate ascii_bin;

-- Columns at the end of a table are added without copying it. MySQL has no "add column if not exists".
set @queuejob_ddl = (
  select if(count(*) = 0, 'alter table queue_job add expires_at bigint, add reason varchar(32)', 'do 0')
  from information_schema.columns
  where table_schema = database() and table_name = 'queue_job' and column_name = 'expires_at');
prepare queuejob_ddl from @queuejob_ddl;
execute queuejob_ddl;

set @queuejob_ddl = (
  select if(count(*) = 0, 'alter table queue_history add expires_at bigint, add headers mediumtext', 'do 0')
  from information_schema.columns
  where table_schema = database() and table_name = 'queue_history' and column_name = 'expires_at');
prepare queuejob_ddl from @queuejob_ddl;
execute queuejob_ddl;

set @queuejob_ddl = (
  select if(count(*) = 0, 'alter table queue_job add tenant varchar(40)', 'do 0')
  from information_schema.columns
  where table_schema = database() and table_name = 'queue_job' and column_name = 'tenant');
prepare queuejob_ddl from @queuejob_ddl;
execute queuejob_ddl;

set @queuejob_ddl = (
  select if(count(*) = 0, 'alter table queue_job add watchers longtext, add may_have_entries boolean', 'do 0')
  from information_schema.columns
  where table_schema = database() and table_name = 'queue_job' and column_name = 'watchers');
prepare queuejob_ddl from @queuejob_ddl;
execute queuejob_ddl;

-- A running node of format 1 never looks at the version again, and would misread the newer jobs and timers.
-- Without these three names it can only enqueue, and finish what it has started.
set @queuejob_ddl = (
  select if(count(*) = 0, 'alter table queue_job rename column crashes to crash_count', 'do 0')
  from information_schema.columns
  where table_schema = database() and table_name = 'queue_job' and column_name = 'crash_count');
prepare queuejob_ddl from @queuejob_ddl;
execute queuejob_ddl;

set @queuejob_ddl = (
  select if(count(*) = 0, 'alter table queue_timer rename column details to content', 'do 0')
  from information_schema.columns
  where table_schema = database() and table_name = 'queue_timer' and column_name = 'content');
prepare queuejob_ddl from @queuejob_ddl;
execute queuejob_ddl;

set @queuejob_ddl = (
  select if(count(*) = 0, 'rename table queue_control to queue_state', 'do 0')
  from information_schema.columns
  where table_schema = database() and table_name = 'queue_state');
prepare queuejob_ddl from @queuejob_ddl;
execute queuejob_ddl;

set @queuejob_ddl = (
  select if(count(*) = 0, 'alter table queue_state add concurrency integer', 'do 0')
  from information_schema.columns
  where table_schema = database() and table_name = 'queue_state' and column_name = 'concurrency');
prepare queuejob_ddl from @queuejob_ddl;
execute queuejob_ddl;

deallocate prepare queuejob_ddl;

-- This table stays empty. Such a node tries to fill it, and logs the name of the constraint.
create table if not exists queue_control (
  queue       varchar(100) not null primary key,
  rate_window varchar(1),
  consumed_to bigint,
  constraint queue_upgrade_this_node_to_format_2 check (queue is null)
) engine = InnoDB character set ascii collate ascii_bin;

insert into queue_format values (2) on duplicate key update version = version;

create table queue_changelog (ID VARCHAR(255), AUTHOR VARCHAR(255), FILENAME VARCHAR(255), DATEEXECUTED DATETIME, ORDEREXECUTED INTEGER, EXECTYPE VARCHAR(10), MD5SUM VARCHAR(35), DESCRIPTION VARCHAR(255), COMMENTS VARCHAR(255), TAG VARCHAR(255), LIQUIBASE VARCHAR(20), CONTEXTS VARCHAR(255), LABELS VARCHAR(255), DEPLOYMENT_ID VARCHAR(10));
create table scan (ocr_attempt integer, ocr_crashes integer, ocr_claim bigint, ocr_due_at datetime(6), ocr_lease_until datetime(6), ocr_requested varchar(8), ocr_status varchar(16) check ((ocr_status in ('SCHEDULED','READY','RUNNING','SUCCEEDED','DEAD','CANCELLED'))), ocr_last_error varchar(2000), id varchar(255) not null, primary key (id)) engine=InnoDB;
create index scan_ocr on scan (ocr_status, ocr_due_at);


insert into queue_changelog (id, author, filename, dateexecuted, orderexecuted, exectype, md5sum, description, comments, liquibase, deployment_id)
  values ('queue_format-1', 'queuejob', 'dev/queuejob/schema/changelog.xml', '2027-01-04 15:58:47', 1, 'EXECUTED', '9:3f604568d823c147d20ccf8d35c4a4dc', 'sqlFile path=postgresql.sql; sqlFile path=mysql.sql; sqlFile path=h2.sql', '', '4.33.0', '9078316826');
insert into queue_changelog (id, author, filename, dateexecuted, orderexecuted, exectype, md5sum, description, comments, liquibase, deployment_id)
  values ('queue_format-2', 'queuejob', 'dev/queuejob/schema/changelog.xml', '2027-01-04 15:58:47', 2, 'EXECUTED', '9:245dc362e05c634d2b013fcf15723faa', 'sqlFile path=postgresql-2.sql; sqlFile path=mysql-2.sql; sqlFile path=h2-2.sql', '', '4.33.0', '9078316826');



insert into queue_expiry (job_id, expires_at, queue)
  values ('01a2e16c-bb18-714f-918d-9e26801c5772', 7226582400000000, 'codes');

insert into queue_history (id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload, headers)
  values ('01a2e16c-b97a-702d-88ed-e2ee2f62f866', 'labels', 0, 1799078328702002, 1799078328702002, 1799078328703666, 1799078328711642, 1, -8982905319426026656, '"label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label "', '{"queue-format":"2","queue-workflow":"01a2e16c-b592-73f8-b48f-ca6a2859a4c4"}');
insert into queue_history (id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload, progress, job_key, headers)
  values ('01a2e16c-bdc9-7084-8ff6-5378ea895e9c', 'mail', 0, 1799078329802142, 1799078329802142, 1799078329907485, 1799078329911287, 1, 3298077560189463669, '"succeeded with a key"', '{"percent":40,"message":"Page 2 of 5"}', 'once', '2');
insert into queue_history (id, queue, priority, due_at, enqueued_at, started_at, finished_at, attempts, claim, payload)
  values ('01a2e16c-be38-726a-a144-6cd6d0a9b1f0', 'mail', 0, 1799078329912484, 1799078329912484, 1799078330016178, 1799078330018084, 1, -8342659092425699193, '"succeeded"');

insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, attempts, crash_count, claim, stop_requested, payload, headers, job_key, turn_at, reason, watchers, may_have_entries)
  values ('01a2e16c-b592-73f8-b48f-ca6a2859a4c4', 'checkouts', 'scheduled', 0, 1799078331729281, 1799078327701939, 1799078328722428, 0, 0, -313251754621002963, false, '"order"', '2', 'order', 1799078327701939, 'suspended', 'p 01a2e16c-b592-73f8-b48f-ca6a2859a4c4 jpa/labels 01a2e16c-b97a-702d-88ed-e2ee2f62f866 1', true);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, turn_at)
  values ('01a2e16c-bafa-72db-964f-ed915df26453', 'prints', 'ready', 1, 1799078329083311, 1799078329083311, 0, 0, false, '"low"', '2', 1799078329083311);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, turn_at)
  values ('01a2e16c-bafc-70be-8ea8-859658737b32', 'prints', 'ready', 9, 1799078329084182, 1799078329084182, 0, 0, false, '"high"', '2', 1799078329084182);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers)
  values ('01a2e16c-bb04-7327-8e86-f61ee4bf6266', 'orders', 'ready', 0, 1799078329092695, 1799078329092695, 0, 0, false, '{"id":9007199254740993,"customer":"Zoë O''Brien \\"\\\\\\" 写真 \\uD83D\\uDCF7","total":19.90,"placedAt":"2026-03-04T05:06:07.123456789Z","deliverBy":"2026-10-25T02:30:00+01:00[Europe/Paris]","window":"PT1H30M","day":"FRIDAY","voucher":"123e4567-e89b-12d3-a456-426614174000","photos":{"10x15":[1,2]}}', '2');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, turn_at)
  values ('01a2e16c-bb07-7102-a69f-b7b0bf4527ee', 'photo-shop-bc2f6467--report', 'scheduled', 0, 1799078329095241, 1799078329097248, 0, 0, false, '"report"', 1799078329097248);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, turn_at, tenant)
  values ('01a2e16c-bb0d-7625-8b32-aa492e7d3ce3', 'letters', 'ready-3000-a2tooejd13q1v0apff8dfu65', 0, 1799078329102970, 1799078329102970, 0, 0, false, '"letter"', '{"queue-format":"2","locale":"fr","tenant":"Zo\\u00EB","queue-tags":"[\\"customer:7\\"]"}', 1799078329102970, 'a2tooejd13q1v0apff8dfu65');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, turn_at, expires_at)
  values ('01a2e16c-bb18-714f-918d-9e26801c5772', 'codes', 'ready', 0, 1799078329113365, 1799078329113365, 0, 0, false, '"code"', 1799078329113365, 7226582400000000);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, job_key, turn_at)
  values ('01a2e16c-bb1a-762d-a222-06d90fa406e8', 'prints', 'ready', 0, 1799078329115319, 1799078329115319, 0, 0, false, '"unique"', '2', 'clé', 1799078329115319);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, job_key, order_key, turn_key, turn_at)
  values ('01a2e16c-bb1b-73ee-91c3-a4a0a8155538', 'prints', 'ready', 0, 1799078329116066, 1799078329116066, 0, 0, false, '"replaceable"', '2', 'draft', 'draft', 'draft', 0);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, order_key, turn_key, turn_at)
  values ('01a2e16c-bb1c-767b-b94f-89d66512d08f', 'prints', 'ready', -1000, 1799078329116648, 1799078329116648, 0, 0, false, '"first in line"', '2', 'account', 'account', 0);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, job_key, order_key, turn_key, turn_at)
  values ('01a2e16c-bb1d-70c5-84fe-30e1442e8b4a', 'prints', 'blocked', 1000, 1799078329118001, 1799078329118001, 0, 0, false, '"second in line"', '2', 'second', 'account', 'account', 1799078329118001);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, order_key, turn_key, turn_at)
  values ('01a2e16c-bb24-75cb-902f-d148ed7b0c6b', 'prints', 'arrived', 1000, 1799078329125052, 1799078329125052, 0, 0, false, '"third in line"', '2', 'account', 'account', 1799078329125052);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, finished_at, attempts, crash_count, claim, stop_requested, payload, headers, progress, job_key, turn_at)
  values ('01a2e16c-bdc9-7084-8ff6-5378ea895e9c', 'mail', 'succeeded', 0, 1799078329802142, 1799078329802142, 1799078329907485, 1799078329911287, 1, 0, 3298077560189463669, false, '"succeeded with a key"', '2', '{"percent":40,"message":"Page 2 of 5"}', 'once', 1799078329802142);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, finished_at, attempts, crash_count, stop_requested, payload, reason)
  values ('01a2e16c-bea3-711f-8a78-67a3283f362e', 'mail', 'cancelled', 0, 1799078330019333, 1799078330019333, 1799078330020443, 0, 0, false, '"cancelled"', 'requested');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, attempts, crash_count, claim, lease_until, stop_requested, payload)
  values ('01a2e16c-bea5-76fe-969f-d16d1f32ae41', 'mail', 'running', 0, 1799078330021375, 1799078330021375, 1799078330125306, 0, 0, -1558632720738082244, 1799078334325306, true, '"asked to stop"');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, finished_at, attempts, crash_count, claim, stop_requested, payload, errors, may_have_entries)
  values ('01a2e16c-bf10-72ab-bf63-c94655176f35', 'mail', 'dead', 0, 1799078330128723, 1799078330128723, 1799078330231963, 1799078330234582, 1, 0, -6898209176050319706, false, '"dead"', '[{"attempt":1,"at":"2026-03-04T05:06:07.123456Z","type":"java.io.IOException","message":"The caf\\u00E9 is \\"closed\\"","stackTrace":"java.io.IOException: The caf\\u00E9 is \\"closed\\"\\n\\tat shop.Mailer.send(Mailer.java:7)"}]', true);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, attempts, crash_count, claim, lease_until, stop_requested, payload)
  values ('01a2e16c-bf7b-76e7-a6c7-88ba4f1c4809', 'mail', 'running', 0, 1799078330235586, 1799078330235586, 1799078330338697, 0, 0, -4811497416236239317, 1799078334538697, false, '"abandoned"');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, started_at, attempts, crash_count, claim, stop_requested, payload, errors, may_have_entries)
  values ('01a2e16c-bfe3-702a-b5e2-f3a6755118eb', 'mail', 'scheduled', 0, 1799078334645639, 1799078330340263, 1799078330443435, 1, 0, -8657422979620161558, false, '"retrying"', '[{"attempt":1,"at":"2026-03-04T05:06:07.123456Z","type":"java.io.IOException","message":"The caf\\u00E9 is \\"closed\\"","stackTrace":"java.io.IOException: The caf\\u00E9 is \\"closed\\"\\n\\tat shop.Mailer.send(Mailer.java:7)"}]', true);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers)
  values ('01a2e16c-c04e-76bc-9ae4-813bdc315d5c', 'mail', 'ready', 0, 1799078330446610, 1799078330446610, 0, 0, false, '"ready"', '{"traceparent":"00-0123456789abcdef0123456789abcdef-0123456789abcdef-01"}');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, turn_at)
  values ('01a2e16c-c04f-7293-a939-efd51d97e5c6', 'mail', 'scheduled', 0, 1799078334647344, 1799078330447344, 0, 0, false, '"delayed"', 1799078330447344);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, turn_at)
  values ('01a2e16c-c04f-7293-a939-efd51d97e5c7', 'mail', 'scheduled', 0, 7226582400000000, 1799078330447893, 0, 0, false, '"distant"', 1799078330447893);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers)
  values ('01a2e16c-d206-763f-bedb-67b3cc967d31', 'queue-outbox-redis', 'ready', 0, 1799078334982964, 1799078334982964, 0, 0, false, '"plain"', '{"queue-format":"2","outbox.queue":"remote"}');
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, job_key, order_key, turn_key, turn_at)
  values ('01a2e16c-d207-7363-8648-219617fd4c52', 'queue-outbox-redis', 'arrived', 0, 1799078334985593, 1799078334985593, 0, 0, false, '"keyed"', '{"outbox.priority":"5","outbox.unique-key":"cl\\u00E9","queue-format":"2","outbox.queue":"remote","outbox.order-key":"account"}', '01a2e16c-d207-7363-8648-219617fd4c53 remote a28cca724a993e4d2632421255a6f085', 'remote e268443e43d93dab7ebef303bbe9642f', 'remote e268443e43d93dab7ebef303bbe9642f', 1799078334985593);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, order_key, turn_key, turn_at)
  values ('01a2e16c-d209-75d9-878a-27193e20f68f', 'queue-outbox-redis', 'arrived', 0, 1799078364986116, 1799078334986116, 0, 0, false, 'null', '{"outbox.signpost-to":"01a2e16c-d207-7363-8648-219617fd4c52"}', 'remote a28cca724a993e4d2632421255a6f085 signposts', 'remote a28cca724a993e4d2632421255a6f085 signposts', 1799078334986116);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers, job_key, order_key, turn_key, turn_at)
  values ('01a2e16c-d20b-71c9-bcd6-66c6ad58fab5', 'queue-outbox-redis', 'arrived', 0, 1799078334988274, 1799078334988274, 0, 0, false, '"delayed"', '{"outbox.replace-key":"draft","queue-format":"2","outbox.delay":"PT4.2S","outbox.queue":"remote"}', '01a2e16c-d207-7363-8648-219617fd4c53 remote f91b2829bf8603e358094e1dedb6f947', 'remote f91b2829bf8603e358094e1dedb6f947', 'remote f91b2829bf8603e358094e1dedb6f947', 1799078334988274);
insert into queue_job (id, queue, state, priority, due_at, enqueued_at, attempts, crash_count, stop_requested, payload, headers)
  values ('01a2e16c-d20c-75d7-8430-14c5f9905d16', 'queue-outbox-redis', 'ready', 0, 1799078334988811, 1799078334988811, 0, 0, false, '"timed"', '{"queue-format":"2","outbox.queue":"remote","outbox.time":"2026-03-04T05:06:07.123456Z"}');

insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-b592-73f8-b48f-ca6a2859a4c4', 'group/01a2e16c-b97a-702d-88ed-e2ee2f62f866/count/ended', '1');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-b592-73f8-b48f-ca6a2859a4c4', 'group/01a2e16c-b97a-702d-88ed-e2ee2f62f866/outcome/00000000/88129a09', x'00000000000000057634323030');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-b592-73f8-b48f-ca6a2859a4c4', 'signal/4/note/0006644090a55ed101a2e16c-b59a-70b2-b895-6083835b4338', 'v"fragile"');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-b592-73f8-b48f-ca6a2859a4c4', 'step/begin/4/rest/2147483647', x'00000004000001a2e16cb996000001a2e16cb996000000076120736c6565700000001e323032372d30312d30345431353a35383a35312e3732363238303231305a566f6964');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-b592-73f8-b48f-ca6a2859a4c4', 'step/begin/5/label/2147483647', x'00000002000001a2e16cb978000001a2e16cb97800000006612063616c6c0000002430316132653136632d623937612d373032642d383865642d653265653266363266383636');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-b592-73f8-b48f-ca6a2859a4c4', 'step/end/3/ask/2147483647', x'00000003000001a2e16cb994000001a2e16cb9940000000e612073746570206f6620566f69640000000030');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-b592-73f8-b48f-ca6a2859a4c4', 'step/end/5/label/2147483647', x'00000002000001a2e16cb993000001a2e16cb99300000011612063616c6c206f6620496e7465676572000000007634323030');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-b592-73f8-b48f-ca6a2859a4c4', 'step/end/6/charge/2147483647', x'00000001000001a2e16cb976000001a2e16cb97600000010612073746570206f6620537472696e670000000076227265636569707422');
insert into queue_journal (queue, job_id, name, content)
  values ('checkouts', '01a2e16c-b592-73f8-b48f-ca6a2859a4c4', 'step/size/01a2e16c-b97a-702d-88ed-e2ee2f62f866', x'00000002000001a2e16cb978000001a2e16cb97c00000006612063616c6c0000000c31206a70612f6c6162656c73');
insert into queue_journal (queue, job_id, name, content)
  values ('labels', '01a2e16c-b97a-702d-88ed-e2ee2f62f866', 'result', 'v4200');

insert into queue_key (queue, job_key, job_id)
  values ('checkouts', 'order', '01a2e16c-b592-73f8-b48f-ca6a2859a4c4');
insert into queue_key (queue, job_key, job_id)
  values ('prints', 'clé', '01a2e16c-bb1a-762d-a222-06d90fa406e8');
insert into queue_key (queue, job_key, job_id)
  values ('prints', 'draft', '01a2e16c-bb1b-73ee-91c3-a4a0a8155538');
insert into queue_key (queue, job_key, job_id)
  values ('prints', 'second', '01a2e16c-bb1d-70c5-84fe-30e1442e8b4a');
insert into queue_key (queue, job_key, job_id)
  values ('mail', 'once', '01a2e16c-bdc9-7084-8ff6-5378ea895e9c');
insert into queue_key (queue, job_key, job_id)
  values ('queue-outbox-redis', '01a2e16c-d207-7363-8648-219617fd4c53 remote a28cca724a993e4d2632421255a6f085', '01a2e16c-d207-7363-8648-219617fd4c52');
insert into queue_key (queue, job_key, job_id)
  values ('queue-outbox-redis', '01a2e16c-d207-7363-8648-219617fd4c53 remote f91b2829bf8603e358094e1dedb6f947', '01a2e16c-d20b-71c9-bcd6-66c6ad58fab5');


insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('checkouts', false, ' ', 1799078357688951);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('labels', false, ' ', 1799078357688951);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('mail', false, ' 1799078335184000:1 1799078335288000:1 1799078335392000:1 1799078335496000:1 1799078335600000:1 1799078335704000:1', 0);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('orders', true, ' ', 0);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('prints', false, ' ', 0);
insert into queue_state (queue, paused, rate_window, consumed_to)
  values ('queue-outbox-redis', false, ' ', 1799078364961604);

insert into queue_tenant_pause (queue, tenant, name)
  values ('letters', 'a2tooejd13q1v0apff8dfu65', 'Zoë');


insert into queue_term (job_id, term, queue)
  values ('01a2e16c-bb0d-7625-8b32-aa492e7d3ce3', 1485349580331146440, 'letters');
insert into queue_term (job_id, term, queue)
  values ('01a2e16c-bb0d-7625-8b32-aa492e7d3ce3', 5817397526244422687, 'letters');

insert into queue_timer (queue, name, check_at, content, payload)
  values ('digests', 'customer-7', 1799078330133000, '{"schedule":{"cron":null,"zone":null,"fixedRate":"PT1S","fixedDelay":null,"misfire":"CATCH_UP","overlap":"ALLOW"},"nextAt":"2027-01-04T15:58:50.132407Z","lastAt":null,"displaced":[],"challengedAt":null,"headers":{"queue-format":"2"}}', '"digest"');
insert into queue_timer (queue, name, check_at, last_job_id, content, payload)
  values ('photo-shop-bc2f6467--report', '', 1799078330000000, '01a2e16c-bb07-7102-a69f-b7b0bf4527ee', '{"schedule":{"cron":"* * * * * *","zone":"Europe/Paris","fixedRate":null,"fixedDelay":null,"misfire":"CATCH_UP","overlap":"ALLOW"},"nextAt":"2027-01-04T15:58:50Z","lastAt":"2027-01-04T15:58:49.095241Z","displaced":[],"challengedAt":null}', '"report"');


insert into queue_worker (id, seen_at, valid_to, details)
  values ('bfbc121e-1a84-4e07-9b88-9759f54bef27', 1799078334967745, 1799078334967745, '{"node":"0e6f1187-fd5d-471e-af28-2f967ddd96f1","host":"vm","seenAt":"2027-01-04T15:58:54.967528327Z","queues":{"queue-outbox-redis":{"configured":2,"concurrency":2,"batchSize":500,"running":0}}}');

insert into scan (ocr_attempt, ocr_claim, ocr_due_at, ocr_lease_until, ocr_status, id)
  values (1, -3733380400063503311, '2027-01-04 15:58:49.580836', '2027-01-04 15:58:53.885206', 'RUNNING', 'abandoned');
insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_lease_until, ocr_requested, ocr_status, id)
  values (1, 0, 6526309541041535667, '2027-01-04 15:58:49.367202', '2027-01-04 15:58:53.670996', 'STOP', 'RUNNING', 'asked to stop');
insert into scan (ocr_attempt, ocr_crashes, ocr_due_at, ocr_status, id)
  values (0, 0, '2027-01-04 15:58:49.365878', 'CANCELLED', 'cancelled');
insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_status, ocr_last_error, id)
  values (1, 0, 6502464619635383959, '2027-01-04 15:58:49.579268', 'DEAD', 'Attempt 1 at 2026-03-04T05:06:07.123456Z: java.io.IOException: The caf<U+00E9> is "closed"', 'dead');
insert into scan (ocr_due_at, ocr_status, id)
  values ('2027-01-04 15:58:54.001752', 'SCHEDULED', 'delayed');
insert into scan (id)
  values ('not queued');
insert into scan (ocr_due_at, ocr_status, id)
  values ('2027-01-04 15:58:49.794358', 'READY', 'ready');
insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_lease_until, ocr_requested, ocr_status, id)
  values (1, 0, 4875838902650679895, '2027-01-04 15:58:49.133947', '2027-01-04 15:58:53.446310', 'AGAIN', 'RUNNING', 'requested again');
insert into scan (ocr_attempt, ocr_crashes, ocr_claim, ocr_due_at, ocr_status, ocr_last_error, id)
  values (1, 0, -8753688034621246032, '2027-01-04 15:58:53.992667', 'SCHEDULED', 'Attempt 1 at 2026-03-04T05:06:07.123456Z: java.io.IOException: The caf<U+00E9> is "closed"', 'retrying');
insert into scan (ocr_attempt, ocr_claim, ocr_due_at, ocr_status, id)
  values (1, -3853602630054122409, '2027-01-04 15:58:49.362544', 'SUCCEEDED', 'succeeded');
