-- Multiply-adds for machines on which a fused one is done in software.

-- The leading half of the digits, rounded, so that products of halves are exact.
def upper_half (x: real) : real =
  let dropped = if R.num_bits == 32 then 12 else 27
  in R.from_bits ((R.to_bits x + (1 << (dropped - 1))) >> dropped << dropped)

-- Adds the rounding errors of the product and of the sum back in. The result is exact whenever it
-- can be, which is what the algorithms rely on.
def fma (a: real) (b: real) (c: real) : real =
  let a1 = upper_half a
  let b1 = upper_half b
  let a2 = a - a1
  let b2 = b - b1
  let product = a * b
  let product_error = a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2
  let sum = product + c
  let taken = sum - product
  let error = product - (sum - taken) + (c - taken) + product_error
  in if R.abs error > 0 && R.abs error < R.inf then sum + error else sum

def mad (a: real) (b: real) (c: real) : real = a * b + c
