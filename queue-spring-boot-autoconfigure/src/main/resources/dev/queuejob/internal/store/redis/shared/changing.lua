-- uses: ending once
-- Changes jobs by id, and answers with a letter for each, which JobChanges.java reads.
-- ARGV: the call, the names of the states in which a job may be changed, and distinct ids.

local CHANGED, ASKED_TO_STOP, LEFT_ALONE, UNKNOWN, POSTPONED = 'Y', 'S', 'N', 'U', 'P'
local STATE_NAMES = { [BLOCKED] = 'SCHEDULED', [RUNNING] = 'RUNNING', [STOPPING] = 'RUNNING',
  [SUCCEEDED] = 'SUCCEEDED', [DEAD] = 'DEAD', [CANCELLED] = 'CANCELLED' }

local function isInAllowedState(job)
  return string.find(ARGV[2], STATE_NAMES[job.state] or job.dueAt > now and 'SCHEDULED' or 'READY', 1, true)
end

-- The second function, if there is one, gets the ids and the answers at the end.
local function changeEach(action, afterAll)
  return withWakeups(once(ARGV[1], function()
    local ids, answers = { unpack(ARGV, 3) }, {}
    for i, id in ipairs(ids) do
      -- Each is read at its turn, since a change to one job can unblock another.
      local job = fetch(id)
      answers[i] = not job and UNKNOWN or isInAllowedState(job) and action(job) or LEFT_ALONE
    end
    if afterAll then
      afterAll(ids, answers)
    end
    -- The answer is kept for repeats, so the usual letter is left off its end.
    while answers[#answers] == CHANGED do
      answers[#answers] = nil
    end
    return table.concat(answers)
  end))
end
