-- Loaded last on PostgreSQL and MySQL when a test has replaced the database's clock.

-- name: clock-time
${time-of} ${now} ${end-time}
