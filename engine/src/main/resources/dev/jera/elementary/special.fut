-- The error and gamma functions.

-- For an argument that is not negative.
def erfc_magnitude (size: real) : real =
  let a = at_most erfc_highest size
  let square = a * a
  let gaussian = long_exp (-square) (fma (-a) a square)
  let series = erfc_series ((a - erfc_centre) / (a + erfc_centre))
  in (1 + series) / mad a 2 1 * gaussian

def erf (x: real) : real =
  let a = R.abs x
  in flip_sign (if a < 1 then mad a (erf_series (a * a)) a else 1 - erfc_magnitude a) (bits x)

def erfc (x: real) : real =
  let tail = erfc_magnitude (R.abs x)
  in if x < 0 then 2 - tail else tail

-- 1 / gamma (2 + u) - 1, for u up to a half in size.
def gamma_excess (u: real) : real = u * gamma_series u

-- The factors that take gamma (2 + u) to gamma (n + u): it is multiplied by them if n is above 2,
-- and divided by them if n is below.
def gamma_factors (start: real) (n: real) (u: real) : real =
  let (product, _) =
    loop (product, k) = (start, at_most 2 n)
    while k < at_least 2 n do
      (product * (k + u), k + 1)
  in product

def gamma (x: real) : real =
  -- Far below zero only the sign is left, and that repeats with a period of 2.
  let bounded = if x < -200 then x - 2 * round (x * 0.5) - 200 else at_most 200 x
  let n = round bounded
  let u = bounded - n
  -- Keeps the product finite wherever the result is finite and not zero.
  let scale = if 20 < R.abs n then two_to (-word_bits) else 1
  let product = gamma_factors scale n u
  let inverse = 1 + gamma_excess u
  let value = if n < 2 then scale / (product * inverse) else product / inverse / scale
  in if x == 0 then 1 / x else if x < 0 && round x == x then R.nan else value

def lgamma (x: real) : real =
  let a = R.abs x
  let n = round x
  let u = x - n
  let excess = gamma_excess u
  let near = a < 12
  -- Far below zero, this is the factor of the reflection formula, |x sin (pi x) / pi|.
  let reflection = a * u * mad u (-u) 1 * (1 + excess) * (1 + gamma_excess (-u))
  let factors = gamma_factors 1 (if near then n else 2) u
  let log_factor = log (R.abs (if near then factors else reflection))
  let inverse = 1 / a
  let correction = mad inverse (stirling_series (inverse * inverse)) (half_log_two_pi - 0.5)
  let stirling = mad (a - 0.5) (log a - 1) correction
  in if a == R.inf || (x <= 0 && u == 0)
     then R.inf
     else if near
     then (if n < 2 then 0 - log_factor else log_factor) - log1p excess
     else if x < 0 then -log_factor - stirling else stirling
