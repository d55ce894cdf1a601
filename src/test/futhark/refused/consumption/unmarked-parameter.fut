-- ==
-- error: cannot consume `xs`, which is a parameter that is not marked

def main (xs: []i32) = scatter xs [0] [1]
