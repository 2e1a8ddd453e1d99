-- uses: waiting watching
-- Turns the watchers of jobs that end into reports, which EndReport.java reads.

local REPORT_BYTES = 2 ^ 20

local function saveReport(count, parts)
  -- A failover can set the counter back, and an acknowledgement must not meet another report.
  local name = digits(now) .. ':' .. call('HINCRBY', key.control, 'reports', 1)
  call('HSET', key.reports, name, struct.pack('>H', count) .. table.concat(parts))
  call('ZADD', key.reporttimes, now, name)
  wakeForEnds = 1
end

-- Uses up each entry once for each time that it is named, and returns their texts by name.
local function takeEntries(names)
  local uses, distinct, texts, spent = {}, {}, {}, {}
  for _, name in ipairs(names) do
    if not uses[name] then
      distinct[#distinct + 1] = name
    end
    uses[name] = (uses[name] or 0) + 1
  end
  for i, text in ipairs(callWith('HMGET', key.watchers, distinct)) do
    local name = distinct[i]
    texts[name] = text
    if sub(name, 1, 1) ~= SHARED then
      spent[#spent + 1] = name
    elseif call('HINCRBY', key.watchers, name .. COUNT, digits(-uses[name])) <= 0 then
      call('HDEL', key.watchers, name, name .. COUNT)
    end
  end
  callWith('HDEL', key.watchers, spent)
  return texts
end

-- Takes a job's id, the name of an entry of its watchers and its result, if any, by position.
-- The state is a letter, which for a deleted job is '-'.
local function reportEnds(ids, names, results, state)
  local parts, n, count, bytes, lastWatcher = {}, 0, 0, 0, nil
  local texts, lastText, watchers = takeEntries(names), nil, nil
  for i, name in ipairs(names) do
    local text = texts[name]
    if text ~= lastText then
      lastText, watchers = text, {}
      for watcher in eachLine(text) do
        watchers[#watchers + 1] = watcher
      end
    end
    local result, isNamed = results[i], false
    for w = 1, #watchers do
      if count == BATCH or not isNamed and bytes >= REPORT_BYTES then
        saveReport(count, parts)
        parts, n, count, bytes, lastWatcher, isNamed = {}, 0, 0, 0, nil, false
      end
      if not isNamed then
        parts[n + 1], parts[n + 2] = struct.pack('>c1c36i4', state, ids[i], result and #result or -1), result or ''
        n, bytes, isNamed = n + 2, bytes + #parts[n + 2], true
      end
      local watcher = watchers[w]
      parts[n + 1] = watcher == lastWatcher and '=' or struct.pack('>c1Hc0', 'W', #watcher, watcher)
      n, count, lastWatcher = n + 1, count + 1, watcher
    end
  end
  if count > 0 then
    saveReport(count, parts)
  end
end

-- Clears the job's flags for watchers, and returns whether it has an entry of its own and the name
-- of the one that it shares, if any.
local function unwatch(job)
  local own, shared = has(job, WATCHED), has(job, SHARES_WATCHER) and sharedEntry(job.enqueuedAt)
  setFlag(job, WATCHED + SHARES_WATCHER, false)
  return own, shared
end

local function reportEnd(job, state, result)
  local own, shared = unwatch(job)
  if own then
    reportEnds({ job.id }, { job.id }, { result }, state)
  end
  if shared then
    reportEnds({ job.id }, { shared }, { result }, state)
  end
end
