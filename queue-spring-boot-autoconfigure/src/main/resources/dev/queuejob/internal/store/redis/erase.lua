-- uses: changing deleting history
-- Deletes jobs, as changing.lua describes.

local listed = { [SUCCEEDED] = {}, [CANCELLED] = {} }

-- Takes a job out of its set and its lines. The function erase does the rest, for all at once.
local function takeOut(job)
  if listed[job.state] then
    table.insert(listed[job.state], job)
  elseif job.state == DEAD then
    call('ZREM', key.dead, job.id)
  else
    reportEnd(job, '-')
    if isRunning(job) then
      call('ZREM', key.running, job.id)
      call('SREM', key.stopping, job.id)
      wakeToClaim = 1
    else
      stopWaiting(job)
    end
    if job.place ~= 0 then
      leaveLines(job)
    end
  end
  return CHANGED
end

local function erase(ids, answers)
  local succeeded, cancelled = unlist(key.succeeded, listed[SUCCEEDED]), unlist(key.cancelled, listed[CANCELLED])
  local erased = {}
  for i, id in ipairs(ids) do
    if succeeded[id] or cancelled[id] then
      answers[i] = POSTPONED
    elseif answers[i] == CHANGED then
      erased[#erased + 1] = id
    end
  end
  delete(erased)
  sweepAliases()
end

return changeEach(takeOut, erase)
