-- uses: basics
-- Returns the namespace's stored format, which the first node to come by records.
-- ARGV: the caller's format.

goOnWhenFull()
call('HSETNX', key.control, 'format', ARGV[1])
return { call('HGET', key.control, 'format') }
