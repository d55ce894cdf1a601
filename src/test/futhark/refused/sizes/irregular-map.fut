-- ==
-- error: may differ from one call to the next

def main (rows: [][]i32) = map (filter (> 0)) rows
