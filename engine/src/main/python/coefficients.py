"""Writes f32.fut and f64.fut, the constants and polynomials of the elementary functions.

Each polynomial is a weighted least-squares fit at Chebyshev nodes, which comes close to minimax.
Coefficients are rounded one at a time, from the lowest, and the rest are fitted again to make up
for it. Needs mpmath.
"""

from pathlib import Path

from mpmath import mp, mpf, asin, atan, cos, erf, erfc, exp, log, pi, rgamma, sin, sinh, sqrt

mp.prec = 400
RESOURCES = Path(__file__).parent.parent / "resources/dev/jera/elementary"


class Width:
    def __init__(self, bits, precision, bias):
        self.bits, self.precision, self.bias = bits, precision, bias
        self.lines = [
            f"-- Constants and polynomials for f{bits}. Written by coefficients.py.",
            "",
        ]

    def pick(self, single, double):
        return single if self.bits == 32 else double

    def round(self, value, precision=None):
        with mp.workprec(precision or self.precision):
            return +mpf(value)

    def literal(self, value):
        rounded = float(self.round(value))
        text = self.pick(f"{rounded:.9g}", repr(rounded))
        return f"({text})" if rounded < 0 else text

    def define(self, name, kind, text):
        self.lines.append(f"def {name} : {kind} = {text}")

    def real(self, name, value):
        self.define(name, "real", self.literal(value))

    def parts(self, names, value):
        for name in names.split():
            self.real(name, value)
            value -= self.round(value)

    def polynomial(self, name, meaning, terms, low, high, function, weight):
        count = 4 * terms
        nodes = [(low + high + (high - low) * cos(pi * (k + 0.5) / count)) / 2 for k in range(count)]
        rows = mp.matrix([[weight(x) * x**k for k in range(terms)] for x in nodes])
        rest = mp.matrix([weight(x) * function(x) for x in nodes])
        gram = rows.T * rows
        fitted = []
        for k in range(terms):
            fitted.append(self.round(mp.lu_solve(gram[k:, k:], rows[:, k:].T * rest)[0]))
            rest -= rows[:, k] * fitted[-1]
        error = float(log(max(abs(e) for e in rest), 2))
        self.lines += ["", f"-- {meaning} Weighted error: 2**{error:.1f}."]
        self.lines.append(f"def {name} (x: real) : real =")
        self.lines.append(f"  let p : real = {self.literal(fitted[-1])}")
        self.lines += [f"  let p = mad p x {self.literal(c)}" for c in reversed(fitted[1:-1])]
        self.lines.append(f"  in mad p x {self.literal(fitted[0])}")

    def odd(self, name, meaning, terms, limit, function):
        """Fits P in function(x) = x + x**3 P(x**2)."""
        self.polynomial(
            name, f"{meaning} = x + x**3 P(x**2).", terms, mpf(0), mpf(limit) ** 2,
            lambda z: (function(sqrt(z)) / sqrt(z) - 1) / z,
            lambda z: z * sqrt(z) / function(sqrt(z)))

    def two_over_pi(self):
        count = (self.bias - self.precision + self.bits - 1) // self.bits + 4
        with mp.workprec(2000):
            words = [int(2 / pi * 2 ** (self.bits * k)) % 2**self.bits for k in range(count)]
        self.lines += ["", "-- The binary digits of 2 / pi, a word at a time. Word 0 is the whole part."]
        self.lines.append(f"def two_over_pi_word (k: word) : u{self.bits} =")
        self.lines += [f"  if k == {k} then {w:#x} else" for k, w in enumerate(words[:-1])]
        self.lines.append(f"  {words[-1]:#x}")


def write(w):
    two = mpf(2)
    w.define("word_bits", "word", w.bits)
    w.define("fraction_bits", "word", w.precision - 1)
    w.define("bias", "word", w.bias)
    w.real("ln2", log(2))
    short = w.round(log(2), w.pick(15, 41))
    w.real("ln2_short", short)
    w.real("ln2_short_rest", log(2) - short)
    w.real("log2_e", 1 / log(2))
    w.parts("log10_e log10_e_rest", 1 / log(10))
    w.parts("half_pi half_pi_rest half_pi_last", pi / 2)
    w.parts("two_thirds two_thirds_rest", two / 3)
    w.real("two_over_pi", 2 / pi)
    w.real("root_half", sqrt(0.5))
    w.real("half_log_two_pi", log(2 * pi) / 2)
    w.real("exp_lowest", w.pick(-105, -747))
    w.real("exp_highest", w.pick(90, 711))
    w.real("huge_angle", two ** w.pick(17, 40))
    centre, reach = w.pick((2, 10.5), (4, 27.5))
    w.real("erfc_centre", centre)
    w.real("erfc_highest", reach)

    half = log(2) / 2 * 1.001
    w.polynomial(
        "exp_series", "exp x = 1 + x + x**2 P(x).", w.pick(5, 10), -half, half,
        lambda x: (exp(x) - 1 - x) / x**2, lambda x: x**2 / exp(x))
    ratio = (sqrt(2) - 1) / (sqrt(2) + 1)
    if w.bits == 32:
        w.polynomial(
            "log_series", "log (1 + x) = x + x**2 P(x).", 8, sqrt(0.5) - 1, sqrt(2) - 1,
            lambda x: (log(1 + x) - x) / x**2, lambda x: x**2 / log(1 + x))
        w.lines += ["", "def log_near_one (f: real) : real = mad (f * f) (log_series f) f"]
    else:
        w.polynomial(
            "log_series", "2 atanh x = 2 x + x**3 P(x**2).", 7, mpf(0), ratio**2,
            lambda z: (2 * mp.atanh(sqrt(z)) / sqrt(z) - 2) / z, lambda z: z / 2)
        w.lines += [
            "",
            "def log_near_one (f: real) : real =",
            "  let s = f / (2 + f)",
            "  let z = s * s",
            "  in mad s (mad z (log_series z) (-f)) f",
        ]
    w.polynomial(
        "long_log_series", "2 atanh x = 2 x + 2/3 x**3 + x**5 P(x**2).", w.pick(3, 8), mpf(0),
        ratio**2, lambda z: ((2 * mp.atanh(sqrt(z)) / sqrt(z) - 2) / z - two / 3) / z,
        lambda z: z**2 / 2)
    quarter = pi / 4 * 1.01
    w.odd("sin_series", "sin x", w.pick(3, 6), quarter, sin)
    w.polynomial(
        "cos_series", "cos x = 1 + x**2 P(x**2).", w.pick(4, 7), mpf(0), quarter**2,
        lambda z: (cos(sqrt(z)) - 1) / z, lambda z: z / cos(sqrt(z)))
    w.odd("atan_series", "atan x", w.pick(8, 20), 1, atan)
    w.odd("asin_series", "asin x", w.pick(5, 12), 0.5, asin)
    w.odd("sinh_series", "sinh x", w.pick(4, 7), 1, sinh)
    w.polynomial(
        "erf_series", "erf x = x + x P(x**2).", w.pick(7, 12), mpf(0), mpf(1),
        lambda z: erf(sqrt(z)) / sqrt(z) - 1, lambda z: sqrt(z) / erf(sqrt(z)))

    def scaled_erfc(q):
        x = centre * (1 + q) / (1 - q)
        return erfc(x) * exp(x * x) * (1 + 2 * x) - 1

    w.polynomial(
        "erfc_series", "(1 + 2 x) exp (x**2) erfc x = 1 + P((x - centre) / (x + centre)).",
        w.pick(10, 23), mpf(-1), mpf(reach - centre) / (reach + centre), scaled_erfc, lambda q: 1)
    w.polynomial(
        "gamma_series", "1 / gamma (2 + x) = 1 + x P(x).", w.pick(8, 16), mpf(-0.5), mpf(0.5),
        lambda x: (rgamma(2 + x) - 1) / x, lambda x: x / (rgamma(2 + x) - 1))

    def stirling(z):
        x = 1 / sqrt(z)
        return x * (mp.loggamma(x) - (x - 0.5) * log(x) + x - log(2 * pi) / 2)

    w.polynomial(
        "stirling_series", "What Stirling's formula lacks of lgamma x is P(1 / x**2) / x.",
        w.pick(2, 5), mpf(0), mpf(1) / 144, stirling, lambda z: sqrt(z) / 16)
    w.two_over_pi()
    (RESOURCES / f"f{w.bits}.fut").write_text("\n".join(w.lines) + "\n")


write(Width(32, 24, 127))
write(Width(64, 53, 1023))
