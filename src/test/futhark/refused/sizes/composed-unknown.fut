-- ==
-- error: one size is needed for all

def count_odd = filter (\x -> x % 2 == 1i32) >-> length
