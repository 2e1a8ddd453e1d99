-- uses: deleting
-- Deletes a batch of dead letters, and returns how many.
-- ARGV: the time by which they had died.

local ids = upTo(key.dead, ARGV[1])
deleteDead(ids)
return { #ids }
