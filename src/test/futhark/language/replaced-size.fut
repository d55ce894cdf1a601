-- A marked size need not have the value that is written, so it equals nothing else.
-- ==
-- error: not known to be equal
def main (n: i64) = map2 (+) (iota n) (iota (#[blank] n))
