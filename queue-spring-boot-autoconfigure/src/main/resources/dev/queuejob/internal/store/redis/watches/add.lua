-- uses: adding watching
-- Adds jobs that each have a watcher and have no keys. A full Redis refuses it whole.
-- ARGV: the number of jobs, their options, all their ids, all their bodies, and then for each run of
-- jobs that share a watcher, its length and that watcher.

local count, fields, n, done = tonumber(ARGV[1]), {}, 0, 0
local shared = count > 1 and #ARGV == 4 + 2 * count and sharedEntry(now)
shared = shared and call('HEXISTS', key.watchers, shared) == 0 and shared
local wakeToClaim, wakeToPoll, known = addPlain(key, ARGV[2], ARGV, 3, count, shared and SHARES_WATCHER or WATCHED)
for at = 3 + 2 * count, #ARGV, 2 do
  local length, watcher = tonumber(ARGV[at]), ARGV[at + 1]
  for i = done + 1, done + length do
    if not known[i] then
      n = n + 1
      if not shared then
        fields[2 * n - 1], fields[2 * n] = ARGV[2 + i], watcher
      end
    end
  end
  done = done + length
end
callWith('HSET', key.watchers, shared and n > 0 and { shared, ARGV[#ARGV], shared .. COUNT, n } or fields)
return { wakeToClaim, wakeToPoll }
