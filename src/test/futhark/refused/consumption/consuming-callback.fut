-- ==
-- error: a function that consumes its argument cannot stand for one that does not

def main (rows: *[][]i32) = map (\(row: *[]i32) -> row with [0] = 0) rows
