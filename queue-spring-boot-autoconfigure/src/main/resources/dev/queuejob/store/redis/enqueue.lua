-- uses: waiting
-- Adds jobs that may have keys, unless their ids are known, and returns the id that stands for
-- each. On every path the first write can use memory, so a full Redis refuses it whole.
-- ARGV: for each job its priority, delay, fixed time, key, whether that key replaces, order
-- key, id and body.

local MAX_MERGED = 100000

-- A job that merges into its key's holder leaves no record. Its id is noted instead, or a
-- repeat could undo a later replacement, or become a job once the holder has finished.
local function merge(job, body, holder, replaces)
  call('ZADD', key.merged, now, job.id)
  call('ZREMRANGEBYRANK', key.merged, 0, -MAX_MERGED - 1)
  if replaces then
    call('HSET', key.bodies, holder.id, body)
    stopWaiting(holder)
    holder.priority, holder.dueAt, holder.attempts, holder.crashes = job.priority, job.dueAt, 0, 0
    startWaiting(holder)
  end
end

local function add(job, body, replaces)
  if call('HEXISTS', key.records, job.id) == 1 then
    return job.id
  end
  if job.ownKey ~= '' then
    local holderId = call('HGET', key.holders, job.ownKey)
    if call('ZSCORE', key.merged, job.id) then
      return holderId or job.id
    end
    local holder = holderId and fetch(holderId)
    if holder and (isWaiting(holder) or isRunning(holder) and not replaces) then
      merge(job, body, holder, replaces)
      return holderId
    end
    call('HSET', key.holders, job.ownKey, job.id)
  end
  call('HSET', key.bodies, job.id, body)
  admit(job)
  return job.id
end

local ids = {}
for at = 1, #ARGV, 8 do
  local priority, delay, time, ownKey, replaces, orderKey, id, body = unpack(ARGV, at, at + 7)
  local job = newJob(id, tonumber(priority), tonumber(time) or now + delay, ownKey, orderKey)
  ids[#ids + 1] = add(job, body, replaces == '1')
end
return withWakeups(ids)
