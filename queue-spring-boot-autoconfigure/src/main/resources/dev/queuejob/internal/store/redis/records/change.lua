-- uses: waiting adding
-- Changes the records whose entry is still as it was read, enqueues their jobs, and returns
-- how many. A repeat finds its own entries and does nothing more. The first write can use
-- memory, so a full Redis refuses it whole and the records stay due.
-- ARGV: for each of some distinct records its name, old entry, new entry and score, and a new body or nothing.
-- Then the options, id and body of a job to enqueue, which may be empty.

local names = {}
for at = 1, #ARGV, 8 do
  names[#names + 1] = ARGV[at]
end

local stored, entries, agenda, bodies, jobOptions, jobs, jobBodies = 0, {}, {}, {}, {}, {}, {}
local function addPair(list, first, second)
  local last = #list
  list[last + 1], list[last + 2] = first, second
end

for i, current in ipairs(callWith('HMGET', key.timers, names)) do
  local name, old, new, score, body, options, jobId, jobBody = unpack(ARGV, 8 * i - 7, 8 * i)
  if current == old then
    addPair(entries, name, new)
    addPair(agenda, score, name)
    if body ~= '' then
      addPair(bodies, name, body)
    end
    if options ~= '' then
      local n = #jobs + 1
      jobOptions[n], jobs[n], jobBodies[n] = options, jobId, jobBody
    end
  end
  if current == old or current == new then
    stored = stored + 1
  end
end

callWith('HSET', key.timers, entries)
callWith('ZADD', key.agenda, agenda)
callWith('HSET', key.timerbodies, bodies)
if jobs[1] then
  for i, body in ipairs(jobBodies) do
    jobs[#jobBodies + i] = body
  end
  wakeToClaim, wakeToPoll = addPlain(key, table.concat(jobOptions), jobs, 1, #jobBodies)
end
return withWakeups(stored)
