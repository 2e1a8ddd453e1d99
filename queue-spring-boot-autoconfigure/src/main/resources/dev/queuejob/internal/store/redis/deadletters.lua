-- uses: waiting deleting once
-- Retries or deletes a batch of the oldest dead letters, and returns how many.
-- ARGV: the call, RETRY or DELETE, and the latest time of death.

return withWakeups(once(ARGV[1], function()
  local ids = upTo(key.dead, ARGV[3])
  callWith('ZREM', key.dead, ids)
  if ARGV[2] == 'DELETE' then
    delete(ids)
    sweepAliases()
    return #ids
  end
  for i, record in ipairs(callWith('HMGET', key.records, ids)) do
    if record then
      revive(decode(ids[i], record))
    end
  end
  return #ids
end))
