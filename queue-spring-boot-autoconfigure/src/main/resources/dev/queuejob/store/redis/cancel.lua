-- uses: ending
-- Cancels a waiting job or marks a running one. Returns a name in CancelResult.
-- ARGV: the id.

local job = fetch(ARGV[1])
if not job then
  return withWakeups('NOT_FOUND')
elseif isWaiting(job) then
  stopWaiting(job)
  finish(job, CANCELLED)
  return withWakeups('CANCELLED')
elseif isRunning(job) then
  goOnWhenFull()
  job.state, wakeToSurvey = STOPPING, 1
  save(job)
  call('SADD', key.stopping, job.id)
  return withWakeups('STOP_REQUESTED')
end
return withWakeups('ALREADY_FINISHED')
