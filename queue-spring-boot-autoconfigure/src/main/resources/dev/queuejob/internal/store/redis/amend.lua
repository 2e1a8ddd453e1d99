-- uses: waiting once
-- Gives a waiting job another priority or due time, and returns whether it has.
-- ARGV: the call, the job's id, and the priority and the due time, each of which may be empty.

return withWakeups(once(ARGV[1], function()
  local job = fetch(ARGV[2])
  if not (job and isWaiting(job)) then
    return 0
  end
  move(job, tonumber(ARGV[3]), tonumber(ARGV[4]))
  return 1
end))
