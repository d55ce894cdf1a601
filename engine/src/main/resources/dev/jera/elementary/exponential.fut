-- Exponentials, logarithms, powers and the hyperbolic functions. None of them branches.

-- The nearest whole n to x / log 2, both as a number and as a word that `scale` understands.
def doublings (x: real) : (real, word) =
  let offset = from_bits (bits shifter + 2 * bias)
  let shifted = mad x log2_e offset
  in (shifted - offset, bits shifted)

-- Multiplies by 2**n in two halves, so that the result overflows and underflows as it should.
def scale (x: real) (n: word) : real =
  let half = n >> 1
  in x * from_bits (half << fraction_bits) * from_bits ((n - half) << fraction_bits)

def less_doublings (x: real) (n: real) : real = mad n (-ln2_short_rest) (mad n (-ln2_short) x)

-- An argument with the same exponential. Where that is 0, `scale` then multiplies by 0, since some
-- processors take a hundred cycles over a product that underflows.
def within_exp (x: real) : real =
  at_most exp_highest (if x < exp_lowest then real_of_word (-2 * bias) * ln2 else x)

-- exp x / 2**halvings.
def halved_exp (x: real) (halvings: word) : real =
  let x = within_exp x
  let (n, exponent) = doublings x
  let r = less_doublings x n
  in scale (mad (mad (exp_series r) r 1) r 1) (exponent - halvings)

def exp (x: real) : real = halved_exp x 0

-- exp (high + low), with so little error before the last rounding that exact results stay exact.
def long_exp (high: real) (low: real) : real =
  let x = within_exp high
  let (n, exponent) = doublings x
  let head = mad n (-ln2_short) x
  let tail = mad n (-ln2_short_rest) (if x == high then low else 0)
  let r = head + tail
  let sum = 1 + r
  let lost = head - r + tail
  let small = mad (r * r) (exp_series r) (mad lost sum (1 - sum + r))
  in scale (sum + small) exponent

-- The logarithm of x, given what it is if x is positive and finite.
def or_log_limit (x: real) (ordinary: real) : real =
  if 0 < x
  then if x < R.inf then ordinary else x
  else if x == 0 then -R.inf else R.nan

def log (x: real) : real =
  let (m, e) = decompose x
  in or_log_limit x (mad e ln2 (log_near_one (m - 1)))

def log2 (x: real) : real =
  let (m, e) = decompose x
  in or_log_limit x (mad (log_near_one (m - 1)) log2_e e)

-- log x as the sum of two floats, from 2 atanh s with s = (m - 1) / (m + 1). Each `_low` is what
-- rounding took from its namesake.
def long_log (x: real) : (real, real) =
  let (m, e) = decompose x
  let f = m - 1
  let inverse = 1 / (m + 1)
  let s = f * inverse
  let s_low = fma (-s) f (mad s (-2) f) * inverse
  let z = s * s
  let cube = s * z
  let cube_low = mad s (fma s s (-z)) (mad (3 * z) s_low (fma s z (-cube)))
  let series = mad z (long_log_series z) two_thirds_rest
  let factor = two_thirds + series
  let factor_low = two_thirds - factor + series
  let term = cube * factor
  let term_low = mad cube factor_low (mad cube_low factor (fma cube factor (-term)))
  let near = mad s 2 term
  let near_low = mad s 2 (-near) + term + mad s_low 2 term_low
  let sum = mad e ln2_short near
  let sum_low = mad e ln2_short (-sum) + near + mad e ln2_short_rest near_low
  let high = sum + sum_low
  in (high, sum - high + sum_low)

def log10 (x: real) : real =
  let (high, low) = long_log x
  in or_log_limit x (fma high log10_e (mad high log10_e_rest (low * log10_e)))

def log1p (x: real) : real =
  let sum = 1 + x
  let (m, e) = decompose sum
  let near = log_near_one (m - 1) + (x - (sum - 1)) / sum
  in if sum == 1 then x else or_log_limit sum (mad e ln2 near)

def power (x: real) (y: real) : real =
  let a = R.abs x
  let (high, low) = long_log a
  let product = y * or_log_limit a high
  let magnitude = long_exp product (mad y low (fma y high (-product)))
  let b = R.abs y
  let whole = round_magnitude b == b
  let odd = whole && round_magnitude (b * 0.5) != b * 0.5
  let size = if y == 0 || (a == 1 && (x == 1 || y == y)) then 1 else magnitude
  in if x < 0 && a < R.inf && !whole then R.nan else if odd then flip_sign size (bits x) else size

-- A first guess by logarithms, and one step of Newton's method.
def cbrt (x: real) : real =
  let a = R.abs x
  let guess = exp (log a * (1 / 3))
  let root = mad (a / (guess * guess) - guess) (1 / 3) guess
  in if 0 < a && a < R.inf then flip_sign root (bits x) else x

def sinh (x: real) : real =
  let a = R.abs x
  let half = halved_exp a 1
  let z = a * a
  in flip_sign (if a < 1 then mad (a * z) (sinh_series z) a else half - 0.25 / half) (bits x)

def cosh (x: real) : real =
  let half = halved_exp (R.abs x) 1
  in half + 0.25 / half

def tanh (x: real) : real =
  let twice = at_most 40 (2 * R.abs x)
  let (n, exponent) = doublings twice
  let r = less_doublings twice n
  let whole = from_bits ((exponent - bias) << fraction_bits)
  let exp_less_one = mad (mad (r * r) (exp_series r) r) whole (whole - 1)
  in flip_sign (exp_less_one / (exp_less_one + 2)) (bits x)

-- Above this, x * x + 1 is x * x.
def beyond_one : real = two_to (word_bits >> 1)

def asinh (x: real) : real =
  let a = R.abs x
  let large = beyond_one < a
  let logarithm = log1p (if large then a else a + a * a / (1 + R.sqrt (mad a a 1)))
  in flip_sign (if large then logarithm + (ln2 - 1 / a) else logarithm) (bits x)

def acosh (x: real) : real =
  let f = x - 1
  let large = beyond_one < x
  let logarithm = log1p (if large then f else f + R.sqrt (mad f f (2 * f)))
  in if x < 1 then R.nan else if large then logarithm + ln2 else logarithm

def atanh (x: real) : real =
  let a = R.abs x
  in flip_sign (0.5 * log1p (2 * a / (1 - a))) (bits x)
