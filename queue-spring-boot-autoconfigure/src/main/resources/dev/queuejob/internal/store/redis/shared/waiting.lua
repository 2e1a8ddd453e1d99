-- uses: ready
-- Where a job waits: ready, scheduled, or blocked behind an earlier job in one of its lines.

-- Whether workers should claim, whether they should poll, and whether watched jobs have ended.
local wakeToClaim, wakeToPoll, wakeForEnds = 0, 0, nil

local function withWakeups(result)
  return { wakeToClaim, wakeToPoll, result, wakeForEnds }
end

local function startWaiting(job)
  save(job)
  if job.expiresAt ~= NEVER then
    call('ZADD', key.expiries, job.expiresAt, job.id)
  end
  if job.state == BLOCKED then
    call('ZADD', key.blocked, job.dueAt, job.id)
  elseif job.dueAt > now then
    call('ZADD', key.scheduled, job.dueAt, job.id)
    wakeToPoll = 1
  else
    call('ZADD', readyEntry(job))
    wakeToClaim = 1
  end
end

local function stopWaiting(job)
  local set, _, member = readyEntry(job)
  if call('ZREM', set, member) == 0 then
    call('ZREM', key.scheduled, job.id)
    call('ZREM', key.blocked, job.id)
  end
  if job.expiresAt ~= NEVER then
    call('ZREM', key.expiries, job.id)
  end
end

local function move(job, priority, dueAt)
  stopWaiting(job)
  job.priority, job.dueAt = priority or job.priority, dueAt or job.dueAt
  startWaiting(job)
end

-- All lines share one sorted set, whose members sort by line and then by place.
local PLACE_DIGITS = 16

-- A job with an order key stands in that key's line. If it has a key of its own too, it also
-- stands in a line for that, so it cannot overlap a job that it replaced under another order
-- key. It has one place for both, so no two jobs can wait for each other.
local function linesOf(job)
  local lines = { job.orderKey ~= '' and #job.orderKey .. ':' .. job.orderKey or nil }
  lines[#lines + 1] = job.ownKey ~= '' and #job.ownKey .. '=' .. job.ownKey or nil
  return lines
end

local function entryIn(line, job)
  return line .. string.format('%016.0f', job.place) .. job.id
end

local function firstIn(line)
  local entry = call('ZRANGEBYLEX', key.lines, '[' .. line, '(' .. line .. '\255', 'LIMIT', 0, 1)[1]
  return entry and sub(entry, #line + PLACE_DIGITS + 1)
end

local function hasTurn(job)
  for _, line in ipairs(linesOf(job)) do
    if (firstIn(line) or job.id) ~= job.id then
      return false
    end
  end
  return true
end

local function joinLines(job)
  job.place = call('HINCRBY', key.control, 'places', 1)
  for _, line in ipairs(linesOf(job)) do
    call('ZADD', key.lines, 0, entryIn(line, job))
  end
end

-- Lets a new, revived or moved job wait, at the end of its lines if it has any.
local function admit(job)
  job.state = WAITING
  if job.orderKey ~= '' then
    job.state = hasTurn(job) and WAITING or BLOCKED
    joinLines(job)
  end
  startWaiting(job)
end

-- Gives a fresh start to a dead letter that has left its set.
local function revive(job)
  job.claim, job.dueAt, job.finishedAt, job.attempts, job.crashes = NO_CLAIM, now, 0, 0, 0
  -- Without the key that another job has taken, it does not pass for a replaced job.
  if job.ownKey ~= '' and call('HGET', key.holders, job.ownKey) ~= job.id then
    job.ownKey = ''
  end
  admit(job)
end

local function leaveLines(job)
  for _, line in ipairs(linesOf(job)) do
    call('ZREM', key.lines, entryIn(line, job))
    local first = firstIn(line)
    local successor = first and fetch(first)
    if successor and successor.state == BLOCKED and (successor.ownKey == '' or hasTurn(successor)) then
      call('ZREM', key.blocked, first)
      successor.state = WAITING
      startWaiting(successor)
    end
  end
end
