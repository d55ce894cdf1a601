-- Constants and polynomials for f64. Written by coefficients.py.

def word_bits : word = 64
def fraction_bits : word = 52
def bias : word = 1023
def ln2 : real = 0.6931471805599453
def ln2_short : real = 0.6931471805601177
def ln2_short_rest : real = (-1.7239444525614835e-13)
def log2_e : real = 1.4426950408889634
def log10_e : real = 0.4342944819032518
def log10_e_rest : real = 1.098319650216765e-17
def half_pi : real = 1.5707963267948966
def half_pi_rest : real = 6.123233995736766e-17
def half_pi_last : real = (-1.4973849048591698e-33)
def two_thirds : real = 0.6666666666666666
def two_thirds_rest : real = 3.700743415417188e-17
def two_over_pi : real = 0.6366197723675814
def root_half : real = 0.7071067811865476
def half_log_two_pi : real = 0.9189385332046728
def exp_lowest : real = (-747.0)
def exp_highest : real = 711.0
def huge_angle : real = 1099511627776.0
def erfc_centre : real = 4.0
def erfc_highest : real = 27.5

-- exp x = 1 + x + x**2 P(x). Weighted error: 2**-57.7.
def exp_series (x: real) : real =
  let p : real = 2.5027991964081563e-08
  let p = mad p x 2.7631478385462734e-07
  let p = mad p x 2.7557497479195075e-06
  let p = mad p x 2.4801489318727205e-05
  let p = mad p x 0.00019841269607174817
  let p = mad p x 0.0013888888947727362
  let p = mad p x 0.00833333333344726
  let p = mad p x 0.041666666666511976
  let p = mad p x 0.16666666666666488
  in mad p x 0.5000000000000013

-- 2 atanh x = 2 x + x**3 P(x**2). Weighted error: 2**-59.5.
def log_series (x: real) : real =
  let p : real = 0.1479736350587642
  let p = mad p x 0.15313895728652202
  let p = mad p x 0.18183571057432849
  let p = mad p x 0.22222198426151224
  let p = mad p x 0.28571428744061894
  let p = mad p x 0.39999999999405483
  in mad p x 0.6666666666666736

def log_near_one (f: real) : real =
  let s = f / (2 + f)
  let z = s * s
  in mad s (mad z (log_series z) (-f)) f

-- 2 atanh x = 2 x + 2/3 x**3 + x**5 P(x**2). Weighted error: 2**-73.3.
def long_log_series (x: real) : real =
  let p : real = 0.11998403229552074
  let p = mad p x 0.11673578004689741
  let p = mad p x 0.13336385334355863
  let p = mad p x 0.1538455488466578
  let p = mad p x 0.18181818903592875
  let p = mad p x 0.22222222217220086
  let p = mad p x 0.2857142857144667
  in mad p x 0.39999999999999974

-- sin x = x + x**3 P(x**2). Weighted error: 2**-57.7.
def sin_series (x: real) : real =
  let p : real = 1.5892501401579392e-10
  let p = mad p x (-2.5050683407637046e-08)
  let p = mad p x 2.755731320845161e-06
  let p = mad p x (-0.00019841269828384405)
  let p = mad p x 0.00833333333332057
  in mad p x (-0.16666666666666624)

-- cos x = 1 + x**2 P(x**2). Weighted error: 2**-63.7.
def cos_series (x: real) : real =
  let p : real = (-1.1356021016513036e-11)
  let p = mad p x 2.087565228362853e-09
  let p = mad p x (-2.7557313821589205e-07)
  let p = mad p x 2.480158728760802e-05
  let p = mad p x (-0.0013888888888871046)
  let p = mad p x 0.04166666666666658
  in mad p x (-0.5)

-- atan x = x + x**3 P(x**2). Weighted error: 2**-57.3.
def atan_series (x: real) : real =
  let p : real = 1.2851805242397334e-05
  let p = mad p x (-0.00014841831625624026)
  let p = mad p x 0.000813964717957847
  let p = mad p x (-0.0028355190990207095)
  let p = mad p x 0.007099985521128468
  let p = mad p x (-0.013763346705652345)
  let p = mad p x 0.021838074673802617
  let p = mad p x (-0.02978335206593911)
  let p = mad p x 0.03656514353516968
  let p = mad p x (-0.04215367849911121)
  let p = mad p x 0.047208494315127504
  let p = mad p x (-0.052530783065543436)
  let p = mad p x 0.058804272191223445
  let p = mad p x (-0.06666386806559987)
  let p = mad p x 0.07692277677819165
  let p = mad p x (-0.09090906812665642)
  let p = mad p x 0.11111110995908832
  let p = mad p x (-0.14285714282181675)
  let p = mad p x 0.19999999999944268
  in mad p x (-0.3333333333333302)

-- asin x = x + x**3 P(x**2). Weighted error: 2**-55.8.
def asin_series (x: real) : real =
  let p : real = 0.031810453403294824
  let p = mad p x (-0.01607383790383481)
  let p = mad p x 0.01943131839174411
  let p = mad p x 0.006563739590418124
  let p = mad p x 0.012160885731621687
  let p = mad p x 0.013886506972986382
  let p = mad p x 0.017359576505477373
  let p = mad p x 0.022371766438304318
  let p = mad p x 0.030381958797878136
  let p = mad p x 0.044642856836047275
  let p = mad p x 0.0750000000032883
  in mad p x 0.16666666666665433

-- sinh x = x + x**3 P(x**2). Weighted error: 2**-61.5.
def sinh_series (x: real) : real =
  let p : real = 7.765916630596675e-13
  let p = mad p x 1.6056999965204122e-10
  let p = mad p x 2.5052126861989364e-08
  let p = mad p x 2.7557319130352524e-06
  let p = mad p x 0.00019841269841531245
  let p = mad p x 0.00833333333333297
  in mad p x 0.16666666666666669

-- erf x = x + x P(x**2). Weighted error: 2**-56.1.
def erf_series (x: real) : real =
  let p : real = (-7.764805895007783e-10)
  let p = mad p x 1.370256913134439e-08
  let p = mad p x (-1.6204216644959769e-07)
  let p = mad p x 1.6446833684025832e-06
  let p = mad p x (-1.4924685750072198e-05)
  let p = mad p x 0.00012055292035174393
  let p = mad p x (-0.0008548325870703971)
  let p = mad p x 0.005223977604689966
  let p = mad p x (-0.02686617064289931)
  let p = mad p x 0.11283791670942442
  let p = mad p x (-0.37612638903183454)
  in mad p x 0.12837916709551256

-- (1 + 2 x) exp (x**2) erfc x = 1 + P((x - centre) / (x + centre)). Weighted error: 2**-55.6.
def erfc_series (x: real) : real =
  let p : real = (-1.8545001511449968e-09)
  let p = mad p x (-1.380059923169728e-08)
  let p = mad p x (-7.799095529563847e-09)
  let p = mad p x 1.1560503460463485e-07
  let p = mad p x 6.305608176721986e-08
  let p = mad p x (-8.353199901926933e-07)
  let p = mad p x 3.009180490393435e-07
  let p = mad p x 5.717877121275064e-06
  let p = mad p x (-1.1224509793381276e-05)
  let p = mad p x (-2.4403108642542553e-05)
  let p = mad p x 0.00015062213611637031
  let p = mad p x (-0.00019925554086255154)
  let p = mad p x (-0.0007577733152038045)
  let p = mad p x 0.005031969764811197
  let p = mad p x (-0.016197734063195756)
  let p = mad p x 0.03716751556119303
  let p = mad p x (-0.06633036581112631)
  let p = mad p x 0.09373283499689355
  let p = mad p x (-0.10103906603637601)
  let p = mad p x 0.0680970542547339
  let p = mad p x 0.01537965210262146
  let p = mad p x (-0.13962111684056286)
  in mad p x 0.2329951186255525

-- 1 / gamma (2 + x) = 1 + x P(x). Weighted error: 2**-56.3.
def gamma_series (x: real) : real =
  let p : real = (-1.3431722771395506e-09)
  let p = mad p x 6.277333422566209e-09
  let p = mad p x (-8.92126891744267e-11)
  let p = mad p x (-2.0542770706913179e-07)
  let p = mad p x 1.3384750524535193e-06
  let p = mad p x (-2.589018517866355e-06)
  let p = mad p x (-1.7545854796396093e-05)
  let p = mad p x 0.00014559614720390044
  let p = mad p x (-0.0003608378167390119)
  let p = mad p x (-0.0008043297761582395)
  let p = mad p x 0.008023273022290636
  let p = mad p x (-0.017645244550113945)
  let p = mad p x (-0.02455249000540046)
  let p = mad p x 0.19109110138769078
  let p = mad p x (-0.23309373642178674)
  in mad p x (-0.42278433509846713)

-- What Stirling's formula lacks of lgamma x is P(1 / x**2) / x. Weighted error: 2**-62.6.
def stirling_series (x: real) : real =
  let p : real = 0.0008065789875037295
  let p = mad p x (-0.0005949971783199098)
  let p = mad p x 0.0007936500669301899
  let p = mad p x (-0.0027777777768809636)
  in mad p x 0.08333333333333302

-- The binary digits of 2 / pi, a word at a time. Word 0 is the whole part.
def two_over_pi_word (k: word) : u64 =
  if k == 0 then 0x0 else
  if k == 1 then 0xa2f9836e4e441529 else
  if k == 2 then 0xfc2757d1f534ddc0 else
  if k == 3 then 0xdb6295993c439041 else
  if k == 4 then 0xfe5163abdebbc561 else
  if k == 5 then 0xb7246e3a424dd2e0 else
  if k == 6 then 0x6492eea09d1921c else
  if k == 7 then 0xfe1deb1cb129a73e else
  if k == 8 then 0xe88235f52ebb4484 else
  if k == 9 then 0xe99c7026b45f7e41 else
  if k == 10 then 0x3991d639835339f4 else
  if k == 11 then 0x9c845f8bbdf9283b else
  if k == 12 then 0x1ff897ffde05980f else
  if k == 13 then 0xef2f118b5a0a6d1f else
  if k == 14 then 0x6d367ecf27cb09b7 else
  if k == 15 then 0x4f463f669e5fea2d else
  if k == 16 then 0x7527bac7ebe5f17b else
  if k == 17 then 0x3d0739f78a5292ea else
  if k == 18 then 0x6bfb5fb11f8d5d08 else
  0x56033046fc7b6bab
