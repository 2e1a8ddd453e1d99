-- uses: waiting
-- Changes a waiting job, and returns whether there was one.
-- ARGV: the id, and the new priority and due time, each of which may be empty.

local job = fetch(ARGV[1])
if not job or not isWaiting(job) then
  return withWakeups(0)
end
stopWaiting(job)
job.priority, job.dueAt = tonumber(ARGV[2]) or job.priority, tonumber(ARGV[3]) or job.dueAt
startWaiting(job)
return withWakeups(1)
