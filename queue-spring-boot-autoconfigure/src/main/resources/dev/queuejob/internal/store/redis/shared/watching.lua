-- uses: basics
-- A job's watchers are the lines of its entry in a hash. Many jobs that were added together with
-- one watcher share an entry, which is named after that time, beside a count of the unfinished ones.

local SHARED, COUNT = '@', '#'

local function sharedEntry(enqueuedAt)
  return SHARED .. digits(enqueuedAt)
end

local function eachLine(text)
  return string.gmatch(text or '', '[^\n]+')
end

-- Puts watchers on jobs that may have some already. The caller flags their records.
local function addWatchers(watchersById)
  for id, added in pairs(watchersById) do
    local all, seen = {}, {}
    for watcher in eachLine((call('HGET', key.watchers, id) or '') .. '\n' .. table.concat(added, '\n')) do
      if not seen[watcher] then
        seen[watcher], all[#all + 1] = true, watcher
      end
    end
    call('HSET', key.watchers, id, table.concat(all, '\n'))
  end
end

local function listUnder(lists, id, item)
  local list = lists[id] or {}
  lists[id], list[#list + 1] = list, item
end
