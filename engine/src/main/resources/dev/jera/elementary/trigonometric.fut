-- The circular functions and their inverses.

-- A word's worth of digits, from `shift` places into the first of two words.
def window (first: unsigned) (second: unsigned) (shift: unsigned) : unsigned =
  (first << shift) | (second >> 1 >> (unsigned_of_word word_bits - 1 - shift))

-- `quarter_turns` for any size of angle. The digits of 2 / pi that would only add whole turns are
-- skipped, and the mantissa is multiplied by the next three words of them, in fixed point.
def huge_quarter_turns (a: real) : (word, real) =
  let one = 1 << fraction_bits
  let mantissa = unsigned_of_word ((bits a & (one - 1)) | one)
  let skipped = (bits a >> fraction_bits) + (word_bits - bias - fraction_bits - 2)
  let start = skipped >> (if word_bits == 32 then 5 else 6)
  let (w0, w1, w2, w3) =
    loop (_, w1, w2, w3) = (mantissa, mantissa, mantissa, mantissa)
    for k < start + 4 do
      (w1, w2, w3, two_over_pi_word k)
  let shift = unsigned_of_word (skipped & (word_bits - 1))
  let middle = window w1 w2 shift
  let partial = mantissa * middle
  let low = partial + U.mul_hi mantissa (window w2 w3 shift)
  let carry = if low < partial then 1 else 0
  let high = mantissa * window w0 w1 shift + U.mul_hi mantissa middle + carry
  -- What is left after the nearest quarter turn, in four pieces that floats hold exactly.
  let half = word_bits >> 1
  let mask = (1 << half) - 1
  let upper = word_of_unsigned (window high low 2)
  let lower = word_of_unsigned (low << 2)
  let first = real_of_word (upper >> half) * two_to (-half)
  let second = real_of_word (upper & mask) * two_to (-2 * half)
  let third = real_of_word ((lower >> half) & mask) * two_to (-3 * half)
  let fourth = real_of_word (lower & mask) * two_to (-4 * half)
  let head = first + second
  let tail = first - head + second + third
  let sum = head + tail
  let rest = fma sum half_pi (mad sum half_pi_rest ((head - sum + tail + fourth) * half_pi))
  let turns = (word_of_unsigned high + (1 << (word_bits - 3))) >> (word_bits - 2)
  in (turns, if a < R.inf then rest else R.nan)

-- For an angle that is not negative: the nearest number of quarter turns, of which only the low
-- two bits count, and what is left.
def quarter_turns (a: real) : (word, real) =
  let shifted = mad a two_over_pi shifter
  let n = shifted - shifter
  let rest = fma n (-half_pi_last) (fma n (-half_pi_rest) (fma n (-half_pi) a))
  in if huge_angle < a then huge_quarter_turns a else (bits shifted, rest)

def small_sin (r: real) (z: real) : real = mad (r * z) (sin_series z) r

def small_cos (z: real) : real = mad z (cos_series z) 1

def sin_cos (x: real) : (real, real) =
  let (turns, r) = quarter_turns (R.abs x)
  let z = r * r
  let sine = small_sin r z
  let cosine = small_cos z
  let even = turns & 1 == 0
  in ( flip_sign (if even then sine else cosine) ((turns << (word_bits - 2)) ^ bits x)
     , flip_sign (if even then cosine else sine) ((turns + 1) << (word_bits - 2))
     )

def sin (x: real) : real = (sin_cos x).0

def cos (x: real) : real = (sin_cos x).1

def tan (x: real) : real =
  let (turns, r) = quarter_turns (R.abs x)
  let z = r * r
  let sine = small_sin r z
  let cosine = small_cos z
  let even = turns & 1 == 0
  in flip_sign ((if even then sine else -cosine) / (if even then cosine else sine)) (bits x)

-- For t from 0 to 1.
def small_atan (t: real) : real =
  let z = t * t
  in mad (t * z) (atan_series z) t

def complement (angle: real) : real = half_pi - (angle - half_pi_rest)

def supplement (angle: real) : real = 2 * half_pi - (angle - 2 * half_pi_rest)

def atan (x: real) : real =
  let a = R.abs x
  let steep = 1 < a
  let angle = small_atan (if steep then 1 / a else a)
  in flip_sign (if steep then complement angle else angle) (bits x)

def atan2 (y: real) (x: real) : real =
  let across = R.abs x
  let up = R.abs y
  let steep = across < up
  let slope = (if steep then across else up) / (if steep then up else across)
  let angle = small_atan (if across != up then slope else if up == 0 then 0 else 1)
  let acute = if steep then complement angle else angle
  in flip_sign (if bits x < 0 then supplement acute else acute) (bits y)

-- asin a up to a half, and acos a / 2 above that.
def folded_asin (a: real) : real =
  let z = if a <= 0.5 then a * a else mad a (-0.5) 0.5
  let s = if a <= 0.5 then a else R.sqrt z
  in mad (s * z) (asin_series z) s

def asin (x: real) : real =
  let a = R.abs x
  let angle = folded_asin a
  in flip_sign (if a <= 0.5 then angle else complement (2 * angle)) (bits x)

def acos (x: real) : real =
  let a = R.abs x
  let angle = folded_asin a
  in if a <= 0.5
     then complement (flip_sign angle (bits x))
     else if x < 0 then supplement (2 * angle) else 2 * angle
