-- uses: changing
-- Cancels waiting jobs and asks running ones to stop, as changing.lua describes.

return changeEach(function(job)
  if isWaiting(job) then
    cancelWaiting(job, REQUESTED)
    return CHANGED
  elseif isRunning(job) then
    job.state, wakeToPoll = STOPPING, 1
    save(job)
    call('SADD', key.stopping, job.id)
    return ASKED_TO_STOP
  end
end)
