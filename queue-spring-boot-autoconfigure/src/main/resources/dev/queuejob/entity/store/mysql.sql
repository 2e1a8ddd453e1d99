-- MySQL's and MariaDB's spelling of the fragments for an application's table. Times are UTC.

-- name: time-of
(timestamp '1970-01-01 00:00:00' + interval (

-- name: end-time
) microsecond)

-- name: clock-time
utc_timestamp(6)

-- name: micros-of
timestampdiff(microsecond, timestamp '1970-01-01 00:00:00',

-- name: end-micros
)

-- name: takes-unicode
select charset((select @last_error from @table where 1 = 0)) = 'utf8mb4'

-- name: find-index
select index_name from information_schema.statistics
where table_schema = :schema and table_name = :table
  and (seq_in_index = 1 and lower(column_name) = :first or seq_in_index = 2 and lower(column_name) = :second)
group by index_name having count(*) = 2
