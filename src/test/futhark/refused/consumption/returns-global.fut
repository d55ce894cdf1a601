-- ==
-- error: may share memory with `row`

def table = [[1i32, 2], [3, 4]]
def pick (i: i64) = table[i]
def row (i: i64) : [2]i32 = pick (i % 2)
def main (i: i64) = row i with [0] = 5
