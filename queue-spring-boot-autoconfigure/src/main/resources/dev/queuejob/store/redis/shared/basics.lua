-- What every script begins with. Times are microseconds on the server's clock.

local call, sub = redis.call, string.sub

-- The most jobs that one run of a script handles.
local BATCH = 1000

local clock = call('TIME')
local now = clock[1] * 1000000 + clock[2]

-- Lua's own conversion keeps 14 digits, and Redis's is too slow to repeat for each job.
local function digits(number)
  return string.format('%.0f', number)
end

-- Returns the arguments that give each of these members one score.
local function scored(score, members)
  local text, arguments = digits(score), {}
  for i = 1, #members do
    arguments[2 * i - 1], arguments[2 * i] = text, members[i]
  end
  return arguments
end

-- Calls a variadic command, unless there is nothing to call it with.
local function callWith(command, name, arguments)
  return arguments[1] and call(command, name, unpack(arguments)) or {}
end

-- Returns a batch of the members whose score is at most the edge.
local function upTo(set, edge)
  return call('ZRANGEBYSCORE', set, '-inf', edge, 'LIMIT', 0, BATCH)
end

-- A full Redis refuses a script whose first write can use memory. This one never does.
local function goOnWhenFull()
  call('HDEL', key.control, '')
end
