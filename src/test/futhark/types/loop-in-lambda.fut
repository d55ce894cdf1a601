-- The parameter is known to be an array only after the loop has been checked.
-- ==
-- input { [[1, 2], [3, 4]] } output { [12, 28] }
def main (rows: [][]i32) = map (\row -> i32.sum (loop row for _ < 2 do row ++ row)) rows
