-- ==
-- error: may share memory with `xs`, which the function does not own

def main (xs: []i32) : *[]i32 = reverse xs
