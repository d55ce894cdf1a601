-- ==
-- error: cannot consume `xs`, which is from outside this function

def main (xs: *[]i32) = tabulate 2 (\i -> xs with [i] = 0)
