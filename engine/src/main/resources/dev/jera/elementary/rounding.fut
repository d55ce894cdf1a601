-- Functions whose results are exact, and the bit tricks that the others share.

def bits (x: real) : word = intrinsics.reinterpret x

def from_bits (w: word) : real = intrinsics.reinterpret w

def sign_bit : word = 1 << (word_bits - 1)

def two_to (n: word) : real = from_bits ((n + bias) << fraction_bits)

-- Adding this rounds a small number to a whole one, which then stands in the low bits of the sum.
def shifter : real = 1.5 * two_to fraction_bits

-- Negates x if the top bit of the word is set.
def flip_sign (x: real) (w: word) : real = from_bits (bits x ^ (w & sign_bit))

def copy_sign (x: real) (y: real) : real = flip_sign (R.abs x) (bits y)

-- NaN passes through both.
def at_most (limit: real) (x: real) : real = if limit < x then limit else x

def at_least (limit: real) (x: real) : real = if x < limit then limit else x

def round_magnitude (a: real) : real =
  let whole = two_to fraction_bits
  in if a < whole then a + whole - whole else a

def round (x: real) : real = flip_sign (round_magnitude (R.abs x)) (bits x)

def floor (x: real) : real =
  let nearest = round x
  in if x < nearest then nearest - 1 else nearest

def ceil (x: real) : real = -(floor (-x))

def floor_magnitude (a: real) : real =
  let nearest = round_magnitude a
  in if a < nearest then nearest - 1 else nearest

def truncate (x: real) : real = flip_sign (floor_magnitude (R.abs x)) (bits x)

-- The largest factor comes last, so that a subnormal result is rounded only once.
def ldexp (x: real) (exponent: i32) : real =
  let n = W.i32 exponent
  let last = W.max (1 - bias) (W.min bias n)
  let middle = W.max (1 - bias) (W.min bias (n - last))
  let first = W.max (1 - bias) (W.min bias (n - last - middle))
  in x * two_to first * two_to middle * two_to last

-- For positive finite x, the (m, e) with x = m * 2**e and m between sqrt 0.5 and sqrt 2.
def decompose (x: real) : (real, real) =
  let subnormal = x < two_to (1 - bias)
  let w = bits (if subnormal then x * two_to word_bits else x)
  let e = (w - bits root_half) >> fraction_bits
  let offset = if subnormal then from_bits (bits shifter + word_bits) else shifter
  in (from_bits (w - (e << fraction_bits)), from_bits (bits shifter + e) - offset)

-- Long division. Each turn takes off as many digits of the quotient as a float holds.
def modulo (x: real) (y: real) : real =
  let divisor = R.abs y
  let defined = R.abs x < R.inf && 0 < divisor
  let (mantissa, _) = decompose divisor
  let rest =
    loop rest = if defined then R.abs x else R.nan
    while divisor <= rest do
      let magnitude = from_bits (bits rest & bits R.inf)
      let step = at_least divisor (mantissa * (magnitude * two_to (3 - fraction_bits)))
      -- Halving keeps the product finite where it is rounded before the sum.
      let (down, up) = if 1 < step then (0.5, 2) else (1, 1)
      let less = fma (-(floor_magnitude (rest / step))) (step * down) (rest * down) * up
      in if less < 0 then less + step else less
  in copy_sign rest x

def hypot (x: real) (y: real) : real =
  let size = R.abs x + R.abs y
  let shift = (bias * 5) >> 3
  let large = two_to (bias >> 2) < size
  let small = size < two_to (-(bias >> 2))
  let scale = if large then two_to (-shift) else if small then two_to shift else 1
  let unscale = if large then two_to shift else if small then two_to (-shift) else 1
  let a = x * scale
  let b = y * scale
  in if R.abs x == R.inf || R.abs y == R.inf then R.inf else R.sqrt (mad a a (b * b)) * unscale
