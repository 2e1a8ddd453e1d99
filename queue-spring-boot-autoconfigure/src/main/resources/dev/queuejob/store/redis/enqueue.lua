-- uses: waiting
-- Adds jobs whose ids are new. Returns, for each job with a key, the id that stands for it.
-- ARGV: groups of jobs on the same terms. A group is its priority, delay, fixed time, key,
-- whether that key replaces, order key and size, and then an id and a body for each job.
--
-- On every path the first write can use memory, so a full Redis refuses the script whole.

local MAX_MERGED = 100000

local function newJob(at)
  return { state = WAITING, claim = NO_CLAIM, startedAt = 0, finishedAt = 0, priority = tonumber(ARGV[at]),
    dueAt = tonumber(ARGV[at + 2]) or now + ARGV[at + 1], enqueuedAt = now, attempts = 0, crashes = 0, place = 0,
    ownKey = ARGV[at + 3], orderKey = ARGV[at + 5] }
end

-- Jobs without keys have equal records, and take four commands between them.
local function addPlain(job, first, count)
  local ids = {}
  for i = 1, count do
    ids[i] = ARGV[first + 2 * i - 2]
  end
  local known = callWith('HMGET', key.records, ids)
  local record, added, records, bodies, n = encode(job), {}, {}, {}, 0
  for i = 1, count do
    if not known[i] then
      n = n + 1
      added[n] = ids[i]
      records[2 * n - 1], records[2 * n] = ids[i], record
      bodies[2 * n - 1], bodies[2 * n] = ids[i], ARGV[first + 2 * i - 1]
    end
  end
  local set, score = waitingPlace(job)
  callWith('HSET', key.bodies, bodies)
  callWith('HSET', key.records, records)
  callWith('ZADD', set, scored(score, added))
end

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

local function addKeyed(job, body, replaces)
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

local standIns, at = {}, 1
while at <= #ARGV do
  local job, count, first = newJob(at), tonumber(ARGV[at + 6]), at + 7
  if job.ownKey == '' and job.orderKey == '' then
    addPlain(job, first, count)
  else
    for i = first, first + 2 * count - 1, 2 do
      job.id = ARGV[i]
      local id = addKeyed(job, ARGV[i + 1], ARGV[at + 4] == '1')
      standIns[#standIns + 1] = job.ownKey ~= '' and id or nil
    end
  end
  at = first + 2 * count
end
return withWakeups(standIns)
