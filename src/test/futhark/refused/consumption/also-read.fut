-- ==
-- error: `xs` is used after it is consumed

def add_into [n] (sums: *[n]i32) (terms: [n]i32) = sums with [0] = terms[1]
def main (xs: *[]i32) = add_into xs xs
