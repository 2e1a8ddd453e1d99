-- uses: waiting
-- Gives dead letters a fresh start, and returns how many.
-- ARGV: a time, for a batch of those that had died by then; or nothing and then one id.

local revived = 0
for _, id in ipairs(ARGV[2] and { ARGV[2] } or upTo(key.dead, ARGV[1])) do
  local job = call('ZREM', key.dead, id) == 1 and fetch(id)
  if job then
    job.claim, job.dueAt, job.finishedAt, job.attempts, job.crashes = NO_CLAIM, now, 0, 0, 0
    -- Without the key that another job has taken, it does not pass for a replaced job.
    job.ownKey = call('HGET', key.holders, job.ownKey) == id and job.ownKey or ''
    admit(job)
    revived = revived + 1
  end
end
return withWakeups(revived)
