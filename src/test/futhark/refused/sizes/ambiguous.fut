-- ==
-- error: nothing decides the size parameter `n` of `sum`

def main = i32.sum (rep 1)
