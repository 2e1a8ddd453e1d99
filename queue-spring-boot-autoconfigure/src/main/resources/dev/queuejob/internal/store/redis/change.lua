-- uses: changing
-- Amends, cancels or retries jobs, as changing.lua describes.

local actions = {}

local function move(job, priority, dueAt)
  stopWaiting(job)
  job.priority, job.dueAt = priority or job.priority, dueAt or job.dueAt
  startWaiting(job)
  return CHANGED
end

function actions.AMEND(job)
  return isWaiting(job) and move(job, tonumber(ARGV[4]), tonumber(ARGV[5]))
end

function actions.RUN_NOW(job)
  return isWaiting(job) and job.dueAt > now and move(job, nil, now)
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
