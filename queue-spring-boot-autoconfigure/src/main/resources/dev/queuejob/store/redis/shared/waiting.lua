-- uses: record
-- Where a job waits: ready, scheduled, or blocked behind an earlier job with its order key.

-- Whether workers should claim, and whether they should survey.
local wakeToClaim, wakeToSurvey = 0, 0

local function withWakeups(result)
  return { wakeToClaim, wakeToSurvey, result }
end

-- Priority above the due millisecond, exact in a score until the year 2248. Ids break ties.
local PRIORITY_STEP = 2 ^ 43

local function rank(job)
  return -job.priority * PRIORITY_STEP + math.floor(job.dueAt / 1000)
end

-- Returns the sorted set in which a job has to wait, and its score there.
local function waitingPlace(job)
  if job.state == BLOCKED then
    return key.blocked, job.dueAt
  elseif job.dueAt > now then
    wakeToSurvey = 1
    return key.scheduled, job.dueAt
  end
  wakeToClaim = 1
  return key.ready, rank(job)
end

local function startWaiting(job)
  local set, score = waitingPlace(job)
  save(job)
  call('ZADD', set, score, job.id)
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
