-- uses: record
-- Where a job waits: ready, scheduled, or blocked behind an earlier job with its order key.

-- Whether workers should claim, and whether they should survey.
local wakeToClaim, wakeToSurvey = 0, 0

local function withWakeups(result)
  return { wakeToClaim, wakeToSurvey, result }
end

local function startWaiting(job)
  save(job)
  if job.state == BLOCKED then
    call('ZADD', key.blocked, job.dueAt, job.id)
  elseif job.dueAt > now then
    call('ZADD', key.scheduled, job.dueAt, job.id)
    wakeToSurvey = 1
  else
    call('ZADD', key.ready, rank(job.priority, job.dueAt), job.id)
    wakeToClaim = 1
  end
end

local function stopWaiting(job)
  call('ZREM', key.ready, job.id)
  call('ZREM', key.scheduled, job.id)
  call('ZREM', key.blocked, job.id)
end

-- All lines share one sorted set, whose members sort by order key and then by place.
-- It is the turn of the first job in each line.
local PLACE_DIGITS = 16

local function lineOf(job)
  return #job.orderKey .. ':' .. job.orderKey
end

local function entryInLine(job)
  return lineOf(job) .. string.format('%016.0f', job.place) .. job.id
end

local function firstInLine(job)
  local line = lineOf(job)
  local entry = call('ZRANGEBYLEX', key.lines, '[' .. line, '(' .. line .. '\255', 'LIMIT', 0, 1)[1]
  return entry and sub(entry, #line + PLACE_DIGITS + 1)
end

-- Lets a new or revived job wait, at the end of its line if it has one.
local function admit(job)
  job.state = WAITING
  if job.orderKey ~= '' then
    job.state = firstInLine(job) and BLOCKED or WAITING
    job.place = call('HINCRBY', key.control, 'places', 1)
    call('ZADD', key.lines, 0, entryInLine(job))
  end
  startWaiting(job)
end

local function leaveLine(job)
  call('ZREM', key.lines, entryInLine(job))
  local first = firstInLine(job)
  local successor = first and fetch(first)
  if successor and successor.state == BLOCKED then
    call('ZREM', key.blocked, first)
    successor.state = WAITING
    startWaiting(successor)
  end
end
