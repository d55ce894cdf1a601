-- ==
-- error: `row`, which may share memory with `grid`, is used after it is consumed

def main (grid: *[][]i32) = let row = grid[0] let grid[0, 0] = 1 in (grid, row)
