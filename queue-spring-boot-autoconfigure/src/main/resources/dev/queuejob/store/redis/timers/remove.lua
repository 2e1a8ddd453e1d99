-- Deletes a timer, and returns whether there was one.
-- ARGV: its name.

redis.call('ZREM', key.agenda, ARGV[1])
redis.call('ZREM', key.timernames, ARGV[1])
redis.call('HDEL', key.timerbodies, ARGV[1])
return { redis.call('HDEL', key.timers, ARGV[1]) }
