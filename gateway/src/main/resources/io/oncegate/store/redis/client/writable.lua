-- Writes nothing, but has no flag that says so. Redis therefore turns it away whenever it would
-- turn a claim away: when it is full, cannot write to disk, or misses min-replicas-to-write.
return 1
