-- ==
-- error: must not share memory with the global constant `table`

def table = [[1i32, 2], [3, 4]]
def main (i: i64) = table[i]
