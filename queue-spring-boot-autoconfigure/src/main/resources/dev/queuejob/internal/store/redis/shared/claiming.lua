-- uses: ending permits reading
-- What both kinds of claim do.
-- ARGV: the claim, the caller's last answered claim, the lease, the most jobs, the most
-- bytes, and the global concurrency, permits and period, each of which may be empty.

local claim, answered, lease = ARGV[1], ARGV[2], tonumber(ARGV[3])
local maxJobs, maxBytes = tonumber(ARGV[4]), tonumber(ARGV[5])
local globalConcurrency, permits, period = tonumber(ARGV[6]), tonumber(ARGV[7]), tonumber(ARGV[8])

-- Stands in a reply for a record that equals the one before.
local SAME_RECORD = 1

-- A claim comes twice only if its answer was lost. Nobody knows of the jobs that it took,
-- so they still have the lease that it gave them, and they go back uncharged.
local function undoEarlierRun(onUndone)
  local leaseEnd = call('ZSCORE', key.claims, claim)
  for _, id in ipairs(leaseEnd and call('ZRANGEBYSCORE', key.running, leaseEnd, leaseEnd) or {}) do
    local job = fetch(id)
    if isHeld(job, claim) then
      endClaim(job, WAITING)
      if permits then
        givePermitBack(backIfUnreported(job.startedAt, lease, period))
      end
      onUndone(job)
    end
  end
end

-- Returns how many permits are free, and when the next one may be. A worker's report can free
-- one at any time.
local function freePermits()
  local inUse, free, latest = call('HGETALL', key.permits), permits, backIfUnreported(now, lease, period)
  local soonest = now + math.min(period, 1000000)
  for i = 1, #inUse, 2 do
    local backAt = tonumber(inUse[i])
    if backAt <= now or backAt > latest then
      call('HDEL', key.permits, inUse[i])
    end
    if backAt > latest then
      -- They were taken when the period was longer.
      takePermits(latest, inUse[i + 1])
    end
    if backAt > now then
      free, soonest = free - inUse[i + 1], math.min(soonest, backAt)
    end
  end
  return free, soonest
end

-- Makes the first candidates running, as many as fit, or none if all must fit. The caller takes them out of their sets.
local function start(candidates, allOrNone)
  local bodies, errors = readBulk(candidates, maxBytes)
  if #bodies == 0 or allOrNone and #bodies < #candidates then
    return {}, {}, {}, {}
  end
  local ids = #bodies == #candidates and candidates or { unpack(candidates, 1, #bodies) }
  local records, changes = callWith('HMGET', key.records, ids), {}
  local head, n, lastWaiting, lastRunning = struct.pack(HEAD, RUNNING, claim, now, 0), 0, nil, nil
  for i = 1, #ids do
    local record = records[i]
    if record then
      -- Jobs that were enqueued together have equal records.
      if record == lastWaiting then
        records[i] = SAME_RECORD
      else
        lastWaiting, lastRunning = record, head .. sub(record, HEAD_ENDS + 1)
        records[i] = lastRunning
      end
      n = n + 2
      changes[n - 1], changes[n] = ids[i], lastRunning
    end
  end
  callWith('HSET', key.records, changes)
  callWith('ZADD', key.running, scored(now + lease, ids))
  call('ZADD', key.claims, now + lease, claim)
  if call('EXISTS', key.progress) == 1 then
    callWith('HDEL', key.progress, ids)
  end
  if call('EXISTS', key.expiries) == 1 then
    callWith('ZREM', key.expiries, ids)
  end
  if permits then
    takePermits(backIfUnreported(now, lease, period), #ids)
  end
  return ids, records, bodies, errors
end

-- Returns how many jobs the queue's pause and concurrency allow, how many its rate limit does,
-- and when that may allow more.
local function beginClaim(onUndone)
  -- Being a removal, this also lets the script go on in a full Redis.
  call('ZREM', key.claims, answered)
  undoEarlierRun(onUndone)
  if call('HEXISTS', key.control, 'paused') == 1 then
    return 0, math.huge
  end
  local vacancies = globalConcurrency and globalConcurrency - call('ZCARD', key.running) or math.huge
  if permits then
    return vacancies, freePermits()
  end
  return vacancies, math.huge
end
