-- uses: ending adding journal
-- Records outcomes, and returns the positions, from 0, of the jobs whose claim was lost,
-- and of those that were cancelled instead of retried.
-- A settled job keeps its claim in its record, so a repeat is no loss and changes nothing.
-- ARGV: groups of jobs with the same claim and outcome. A group is its claim, the next
-- state, the attempts spent, the delay, the errors, the reason, the number of its end event's
-- queue or nothing, whether its results are kept or nothing if it has none, and its size. Then come
-- its ids and its results. A job with an end event is a group of its own, which ends in the
-- event's options, id and body.

local lost, superseded = {}, {}

local function isReplaced(job)
  local holder = job.ownKey ~= '' and call('HGET', key.holders, job.ownKey)
  return holder and holder ~= job.id
end

-- The results to add to journals, which is done for a whole group at once.
local resultNames, resultValues = {}, {}

local function keepResult(job, result)
  resultNames[#resultNames + 1], resultValues[#resultValues + 1] = journalOf(job) .. 'result', result
  setFlag(job, HAS_JOURNAL + HAS_RESULT, true)
end

local function settleOne(job, outcome, result)
  if outcome.keepsResults then
    keepResult(job, result)
  end
  if outcome.errors ~= '' then
    call('HSET', key.errors, job.id, outcome.errors)
  end
  local cancelled = outcome.state == WAITING and (job.state == STOPPING or isReplaced(job))
  if cancelled then
    job.attempts, job.reason = job.attempts + 1, job.state == STOPPING and REQUESTED or REPLACED
  else
    job.attempts, job.reason = job.attempts + outcome.spent, outcome.reason
    job.dueAt = outcome.delay and now + outcome.delay or job.dueAt
    job.crashes = job.reason == SUSPENDED and 0 or job.crashes
    if job.reason == SUSPENDED and has(job, WOKEN) then
      job.reason, job.dueAt = REQUESTED, now
    end
  end
  endClaim(job, cancelled and CANCELLED or outcome.state, result)
  if outcome.eventQueue and not cancelled then
    addPlain(keysOfQueue(outcome.eventQueue), ARGV[outcome.eventAt], ARGV, outcome.eventAt + 1, 1)
  end
end

-- Successes without an order key, by far the most usual, take three commands between them.
local function settleGroup(claim, outcome, ids, results, position)
  local records, done, changes, n, head = callWith('HMGET', key.records, ids), {}, {}, 0, nil
  local usual = outcome.state == SUCCEEDED and not outcome.eventQueue and RUNNING .. claim
  local watched, entries, watchedResults, w = {}, {}, {}, 0
  local lastRunning, lastDone, hasOwnEntry, sharedName
  for i = 1, #ids do
    local id, record = ids[i], records[i]
    -- Jobs that were enqueued together have equal records.
    local isRepeat = record == lastRunning and not outcome.keepsResults
    if isRepeat or record and sub(record, 1, CLAIM_ENDS) == usual and string.byte(record, PLACE_BEGINS) == 0 then
      if not isRepeat then
        head = head or struct.pack(HEAD, SUCCEEDED, claim, decode(id, record).startedAt, now)
        lastRunning, hasOwnEntry, sharedName = record, false, false
        if outcome.keepsResults or string.byte(record, FLAGS_AT) ~= 0 then
          local job = decode(id, record)
          hasOwnEntry, sharedName = unwatch(job)
          if outcome.keepsResults then
            keepResult(job, results[i])
          end
          record = encode(job)
        end
        lastDone = head .. sub(record, HEAD_ENDS + 1)
      end
      if hasOwnEntry then
        w = w + 1
        watched[w], entries[w], watchedResults[w] = id, id, results[i]
      end
      if sharedName then
        w = w + 1
        watched[w], entries[w], watchedResults[w] = id, sharedName, results[i]
      end
      n = n + 1
      done[n], changes[2 * n - 1], changes[2 * n] = id, id, lastDone
    else
      local job = record and decode(id, record)
      if isHeld(job, claim) then
        settleOne(job, outcome, results[i])
      elseif not job or job.claim ~= claim then
        lost[#lost + 1] = position + i - 1
      end
      if job and job.claim == claim and job.state == CANCELLED and outcome.spent == '1' then
        superseded[#superseded + 1] = position + i - 1
      end
    end
  end
  callWith('ZREM', key.running, done)
  callWith('HSET', key.records, changes)
  callWith('RPUSH', key.succeeded, done)
  reportEnds(watched, entries, watchedResults, SUCCEEDED)
  addToJournals(resultNames, resultValues)
  resultNames, resultValues = {}, {}
end

goOnWhenFull()
local at, position = 1, 0
while at <= #ARGV do
  local count = tonumber(ARGV[at + 8])
  local resultsAt = at + 9 + count
  local outcome = { state = ARGV[at + 1], spent = ARGV[at + 2], delay = tonumber(ARGV[at + 3]), errors = ARGV[at + 4],
    reason = ARGV[at + 5], eventQueue = tonumber(ARGV[at + 6]), keepsResults = ARGV[at + 7] == '1',
    eventAt = resultsAt + (ARGV[at + 7] ~= '' and count or 0) }
  settleGroup(ARGV[at], outcome, { unpack(ARGV, at + 9, resultsAt - 1) },
    { unpack(ARGV, resultsAt, outcome.eventAt - 1) }, position)
  at, position = outcome.eventAt + (outcome.eventQueue and 3 or 0), position + count
end
return withWakeups({ lost, superseded })
