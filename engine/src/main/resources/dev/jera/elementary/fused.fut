-- Multiply-adds for machines that fuse them.

-- Rounds once. The algorithms rely on that.
def fma (a: real) (b: real) (c: real) : real = R.fma a b c

-- Rounds once or twice, whichever is faster.
def mad (a: real) (b: real) (c: real) : real = R.fma a b c
