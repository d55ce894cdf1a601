-- Constants and polynomials for f32. Written by coefficients.py.

def word_bits : word = 32
def fraction_bits : word = 23
def bias : word = 127
def ln2 : real = 0.693147182
def ln2_short : real = 0.693145752
def ln2_short_rest : real = 1.42860677e-06
def log2_e : real = 1.44269502
def log10_e : real = 0.434294492
def log10_e_rest : real = (-1.010305e-08)
def half_pi : real = 1.57079637
def half_pi_rest : real = (-4.37113883e-08)
def half_pi_last : real = (-1.71512451e-15)
def two_thirds : real = 0.666666687
def two_thirds_rest : real = (-1.98682155e-08)
def two_over_pi : real = 0.636619747
def root_half : real = 0.707106769
def half_log_two_pi : real = 0.918938518
def exp_lowest : real = (-105)
def exp_highest : real = 90
def huge_angle : real = 131072
def erfc_centre : real = 2
def erfc_highest : real = 10.5

-- exp x = 1 + x + x**2 P(x). Weighted error: 2**-28.0.
def exp_series (x: real) : real =
  let p : real = 0.00137448148
  let p = mad p x 0.00836896151
  let p = mad p x 0.0416696556
  let p = mad p x 0.166665182
  in mad p x 0.499999881

-- log (1 + x) = x + x**2 P(x). Weighted error: 2**-24.8.
def log_series (x: real) : real =
  let p : real = 0.0850687549
  let p = mad p x (-0.141972244)
  let p = mad p x 0.149508849
  let p = mad p x (-0.165879786)
  let p = mad p x 0.199606106
  let p = mad p x (-0.250009686)
  let p = mad p x 0.333339721
  in mad p x (-0.5)

def log_near_one (f: real) : real = mad (f * f) (log_series f) f

-- 2 atanh x = 2 x + 2/3 x**3 + x**5 P(x**2). Weighted error: 2**-36.8.
def long_log_series (x: real) : real =
  let p : real = 0.234246135
  let p = mad p x 0.285468429
  in mad p x 0.400001556

-- sin x = x + x**3 P(x**2). Weighted error: 2**-27.9.
def sin_series (x: real) : real =
  let p : real = (-0.000195082335)
  let p = mad p x 0.00833210815
  in mad p x (-0.166666538)

-- cos x = 1 + x**2 P(x**2). Weighted error: 2**-32.5.
def cos_series (x: real) : real =
  let p : real = 2.44158364e-05
  let p = mad p x (-0.001388715)
  let p = mad p x 0.0416666418
  in mad p x (-0.5)

-- atan x = x + x**3 P(x**2). Weighted error: 2**-25.6.
def atan_series (x: real) : real =
  let p : real = 0.00284148403
  let p = mad p x (-0.0160497576)
  let p = mad p x 0.0426927283
  let p = mad p x (-0.0750814304)
  let p = mad p x 0.106453262
  let p = mad p x (-0.142058209)
  let p = mad p x 0.199931353
  in mad p x (-0.333331257)

-- asin x = x + x**3 P(x**2). Weighted error: 2**-27.6.
def asin_series (x: real) : real =
  let p : real = 0.0421087146
  let p = mad p x 0.0242115986
  let p = mad p x 0.0454645492
  let p = mad p x 0.07495334
  in mad p x 0.166667521

-- sinh x = x + x**3 P(x**2). Weighted error: 2**-31.4.
def sinh_series (x: real) : real =
  let p : real = 2.78998391e-06
  let p = mad p x 0.000198416659
  let p = mad p x 0.00833331514
  in mad p x 0.166666672

-- erf x = x + x P(x**2). Weighted error: 2**-29.4.
def erf_series (x: real) : real =
  let p : real = 7.84228832e-05
  let p = mad p x (-0.000800679321)
  let p = mad p x 0.00518796267
  let p = mad p x (-0.0268536434)
  let p = mad p x 0.112835824
  let p = mad p x (-0.37612626)
  in mad p x 0.128379166

-- (1 + 2 x) exp (x**2) erfc x = 1 + P((x - centre) / (x + centre)). Weighted error: 2**-25.1.
def erfc_series (x: real) : real =
  let p : real = (-0.000402194011)
  let p = mad p x (-0.00122907246)
  let p = mad p x 0.00131827081
  let p = mad p x 0.00863156654
  let p = mad p x (-0.00806289632)
  let p = mad p x (-0.0542042255)
  let p = mad p x 0.164056003
  let p = mad p x (-0.16603151)
  let p = mad p x (-0.09276402)
  in mad p x 0.276978403

-- 1 / gamma (2 + x) = 1 + x P(x). Weighted error: 2**-25.4.
def gamma_series (x: real) : real =
  let p : real = (-0.000386597938)
  let p = mad p x (-0.000737866678)
  let p = mad p x 0.00803205464
  let p = mad p x (-0.0176539086)
  let p = mad p x (-0.0245534703)
  let p = mad p x 0.191091329
  let p = mad p x (-0.233093709)
  in mad p x (-0.422784328)

-- What Stirling's formula lacks of lgamma x is P(1 / x**2) / x. Weighted error: 2**-36.2.
def stirling_series (x: real) : real =
  let p : real = (-0.00277083181)
  in mad p x 0.0833333209

-- The binary digits of 2 / pi, a word at a time. Word 0 is the whole part.
def two_over_pi_word (k: word) : u32 =
  if k == 0 then 0x0 else
  if k == 1 then 0xa2f9836e else
  if k == 2 then 0x4e441529 else
  if k == 3 then 0xfc2757d1 else
  if k == 4 then 0xf534ddc0 else
  if k == 5 then 0xdb629599 else
  if k == 6 then 0x3c439041 else
  0xfe5163ab
