-- uses: changing
-- Cancels jobs, retries them or makes them due, as changing.lua describes.

local actions = {}

function actions.RUN_NOW(job)
  if isWaiting(job) and job.dueAt > now then
    move(job, nil, now)
    return CHANGED
  end
end

function actions.CANCEL(job)
  if isWaiting(job) then
    cancelWaiting(job, REQUESTED)
    return CHANGED
  elseif isRunning(job) then
    job.state, wakeToPoll = STOPPING, 1
    save(job)
    call('SADD', key.stopping, job.id)
    return ASKED_TO_STOP
  end
end

function actions.RETRY(job)
  if call('ZREM', key.dead, job.id) == 1 then
    revive(job)
    return CHANGED
  end
end

return changeEach(actions[ARGV[2]])
