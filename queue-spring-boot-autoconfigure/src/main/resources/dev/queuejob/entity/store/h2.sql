-- H2's spelling of the fragments for an application's table.

-- name: time-of
dateadd(microsecond, cast(

-- name: end-time
as bigint), timestamp with time zone '1970-01-01 00:00:00+00')

-- name: micros-of
cast(extract(epoch from

-- name: end-micros
) * 1000000 as bigint)

-- name: takes-unicode
select true

-- name: find-index
select index_name from information_schema.index_columns
where table_schema = :schema and table_name = :table
  and (ordinal_position = 1 and lower(column_name) = :first or ordinal_position = 2 and lower(column_name) = :second)
group by index_name having count(*) = 2
