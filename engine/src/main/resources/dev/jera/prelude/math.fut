-- | A module of operations for each primitive type, and the module types that describe them.

-- | Conversions. Narrowing keeps the low bits. Widening extends the sign only from a signed type to
-- a signed type. Floats truncate, and any number but zero is `true`.
module type from_prim = {
  type t
  val i8 : i8 -> *t
  val i16 : i16 -> *t
  val i32 : i32 -> *t
  val i64 : i64 -> *t
  val u8 : u8 -> *t
  val u16 : u16 -> *t
  val u32 : u32 -> *t
  val u64 : u64 -> *t
  val f16 : f16 -> *t
  val f32 : f32 -> *t
  val f64 : f64 -> *t
  val bool : bool -> *t
}

module type numeric = {
  include from_prim
  val to_i64 : t -> i64
  val (+) : t -> t -> *t
  val (-) : t -> t -> *t
  val (*) : t -> t -> *t
  val (/) : t -> t -> *t
  val (%) : t -> t -> *t
  val (**) : t -> t -> *t
  val min : t -> t -> *t
  val max : t -> t -> *t
  val (==) : t -> t -> bool
  val (!=) : t -> t -> bool
  val (<) : t -> t -> bool
  val (<=) : t -> t -> bool
  val (>) : t -> t -> bool
  val (>=) : t -> t -> bool
  val neg : t -> *t
  val abs : t -> *t
  val sgn : t -> *t
  val lowest : t
  val highest : t
  val sum [n] : [n]t -> *t
  val product [n] : [n]t -> *t
  val minimum [n] : [n]t -> *t
  val maximum [n] : [n]t -> *t
}

module type integral = {
  include numeric

  -- | Unlike `/` and `%`, these two round towards zero.
  val (//) : t -> t -> *t
  val (%%) : t -> t -> *t

  val (&) : t -> t -> *t
  val (|) : t -> t -> *t
  val (^) : t -> t -> *t
  val (<<) : t -> t -> *t
  val not : t -> *t

  -- | Shifts in copies of the top bit, even in an unsigned type.
  val (>>) : t -> t -> *t

  -- | Shifts in zeros.
  val (>>>) : t -> t -> *t

  val num_bits : i32
  val get_bit : i32 -> t -> i32
  val set_bit : i32 -> t -> i32 -> *t

  -- | These three count the ones, the leading zeros and the trailing zeros.
  val popc : t -> i32
  val clz : t -> i32
  val ctz : t -> i32

  -- | The upper half of a product of twice the width.
  val mul_hi : t -> t -> *t

  -- | `mul_hi`, plus the third argument.
  val mad_hi : t -> t -> t -> *t
}

module type real = {
  include numeric
  val from_fraction : i64 -> i64 -> *t
  val to_f64 : t -> f64
  val inf : t
  val nan : t
  val pi : t
  val e : t
  val isinf : t -> bool
  val isnan : t -> bool
  val recip : t -> *t
  val sqrt : t -> *t
  val rsqrt : t -> *t
  val cbrt : t -> *t
  val exp : t -> *t
  val log : t -> *t
  val log2 : t -> *t
  val log10 : t -> *t
  val log1p : t -> *t
  val sin : t -> *t
  val cos : t -> *t
  val tan : t -> *t
  val asin : t -> *t
  val acos : t -> *t
  val atan : t -> *t
  val sinh : t -> *t
  val cosh : t -> *t
  val tanh : t -> *t
  val asinh : t -> *t
  val acosh : t -> *t
  val atanh : t -> *t
  val gamma : t -> *t
  val lgamma : t -> *t
  val erf : t -> *t
  val erfc : t -> *t
  val atan2 : t -> t -> *t
  val hypot : t -> t -> *t

  -- | These seven measure angles in half turns.
  val sinpi : t -> *t
  val cospi : t -> *t
  val tanpi : t -> *t
  val asinpi : t -> *t
  val acospi : t -> *t
  val atanpi : t -> *t
  val atan2pi : t -> t -> *t

  val floor : t -> *t
  val ceil : t -> *t
  val trunc : t -> *t

  -- | Ties go to the even neighbour.
  val round : t -> *t

  -- | The point that lies the third argument's fraction of the way from the first to the second.
  val lerp : t -> t -> t -> *t

  -- | `a * b + c`, rounded once or twice.
  val mad : t -> t -> t -> *t

  -- | `a * b + c`, rounded once.
  val fma : t -> t -> t -> *t
}

module type float = {
  include real

  -- | The unsigned type of the same width.
  type int_t

  val from_bits : int_t -> *t
  val to_bits : t -> int_t
  val num_bits : i32
  val get_bit : i32 -> t -> i32
  val set_bit : i32 -> t -> i32 -> *t

  -- | The gap above 1.
  val epsilon : t

  val nextafter : t -> t -> *t
  val copysign : t -> t -> *t
  val ldexp : t -> i32 -> *t
}

local module conversions (P: {type t}) = {
  type t = P.t
  def i8 (x: i8) : t = intrinsics.convert x
  def i16 (x: i16) : t = intrinsics.convert x
  def i32 (x: i32) : t = intrinsics.convert x
  def i64 (x: i64) : t = intrinsics.convert x
  def u8 (x: u8) : t = intrinsics.convert x
  def u16 (x: u16) : t = intrinsics.convert x
  def u32 (x: u32) : t = intrinsics.convert x
  def u64 (x: u64) : t = intrinsics.convert x
  def f16 (x: f16) : t = intrinsics.convert x
  def f32 (x: f32) : t = intrinsics.convert x
  def f64 (x: f64) : t = intrinsics.convert x
  def bool (x: bool) : t = intrinsics.convert x
}

local module arithmetic (P: {type t val lowest : t val highest : t}) = {
  open conversions P
  def to_i64 (x: t) : i64 = intrinsics.convert x
  def (+) (x: t) (y: t) : t = intrinsics.add x y
  def (-) (x: t) (y: t) : t = intrinsics.subtract x y
  def (*) (x: t) (y: t) : t = intrinsics.multiply x y
  def (/) (x: t) (y: t) : t = intrinsics.divide x y
  def (%) (x: t) (y: t) : t = intrinsics.modulo x y
  def (**) (x: t) (y: t) : t = intrinsics.power x y
  def min (x: t) (y: t) : t = intrinsics.min x y
  def max (x: t) (y: t) : t = intrinsics.max x y
  def (==) (x: t) (y: t) : bool = intrinsics.equal x y
  def (!=) (x: t) (y: t) : bool = intrinsics.not_equal x y
  def (<) (x: t) (y: t) : bool = intrinsics.less x y
  def (<=) (x: t) (y: t) : bool = intrinsics.less_or_equal x y
  def (>) (x: t) (y: t) : bool = intrinsics.less y x
  def (>=) (x: t) (y: t) : bool = intrinsics.less_or_equal y x
  def neg (x: t) : t = intrinsics.negate x
  def abs (x: t) : t = intrinsics.abs x
  def sgn (x: t) : t = intrinsics.signum x
  def lowest : t = P.lowest
  def highest : t = P.highest
  def sum [n] (xs: [n]t) : t = intrinsics.reduce_comm (+) (i32 0) xs
  def product [n] (xs: [n]t) : t = intrinsics.reduce_comm (*) (i32 1) xs
  def minimum [n] (xs: [n]t) : t = intrinsics.reduce_comm min highest xs
  def maximum [n] (xs: [n]t) : t = intrinsics.reduce_comm max lowest xs
}

-- | An integer type, with the signed and the unsigned type of its width.
local module type width = {
  type t
  type signed
  type unsigned
  val bits : i32
  val lowest : t
  val highest : t
}

local module integer (P: width) = {
  open arithmetic P
  def (//) (x: t) (y: t) : t = intrinsics.quotient x y
  def (%%) (x: t) (y: t) : t = intrinsics.remainder x y
  def (&) (x: t) (y: t) : t = intrinsics.and x y
  def (|) (x: t) (y: t) : t = intrinsics.or x y
  def (^) (x: t) (y: t) : t = intrinsics.xor x y
  def (<<) (x: t) (y: t) : t = intrinsics.shift_left x y
  def mul_hi (x: t) (y: t) : t = intrinsics.multiply_high x y
  def not (x: t) : t = intrinsics.not x
  def mad_hi (x: t) (y: t) (z: t) : t = mul_hi x y + z
  def popc (x: t) : i32 = intrinsics.population_count x
  def clz (x: t) : i32 = intrinsics.leading_zeros x
  def ctz (x: t) : i32 = intrinsics.trailing_zeros x

  def (>>) (x: t) (y: t) : t =
    intrinsics.convert (intrinsics.shift_right (intrinsics.convert x) (intrinsics.convert y) : P.signed)

  def (>>>) (x: t) (y: t) : t =
    intrinsics.convert (intrinsics.shift_right (intrinsics.convert x) (intrinsics.convert y) : P.unsigned)

  def num_bits : i32 = P.bits
  def get_bit (bit: i32) (x: t) : i32 = intrinsics.convert ((x >> i32 bit) & i32 1)
  def set_bit (bit: i32) (x: t) (value: i32) : t = (x & not (i32 1 << i32 bit)) | (i32 value << i32 bit)
}

local module natural (P: width) = {
  open integer P
  def i8 (x: i8) : t = u8 (intrinsics.convert x)
  def i16 (x: i16) : t = u16 (intrinsics.convert x)
  def i32 (x: i32) : t = u32 (intrinsics.convert x)
}

local module floating (P: {type t val epsilon : f64}) (Bits: integral) = {
  open arithmetic {
    type t = P.t
    def lowest : t = intrinsics.convert (-1f64 / 0)
    def highest : t = intrinsics.convert (1f64 / 0)
  }

  def from_fraction (x: i64) (y: i64) : t = i64 x / i64 y
  def to_f64 (x: t) : f64 = intrinsics.convert x
  def inf : t = highest
  def nan : t = f64 (intrinsics.reinterpret 0x7ff8_0000_0000_0000u64)
  def pi : t = f64 3.141592653589793
  def e : t = f64 2.718281828459045
  def epsilon : t = f64 P.epsilon
  def isinf (x: t) : bool = abs x == inf
  def isnan (x: t) : bool = x != x

  def sqrt (x: t) : t = intrinsics.sqrt x
  def cbrt (x: t) : t = intrinsics.cbrt x
  def exp (x: t) : t = intrinsics.exp x
  def log (x: t) : t = intrinsics.log x
  def log2 (x: t) : t = intrinsics.log2 x
  def log10 (x: t) : t = intrinsics.log10 x
  def log1p (x: t) : t = intrinsics.log1p x
  def sin (x: t) : t = intrinsics.sin x
  def cos (x: t) : t = intrinsics.cos x
  def tan (x: t) : t = intrinsics.tan x
  def asin (x: t) : t = intrinsics.asin x
  def acos (x: t) : t = intrinsics.acos x
  def atan (x: t) : t = intrinsics.atan x
  def sinh (x: t) : t = intrinsics.sinh x
  def cosh (x: t) : t = intrinsics.cosh x
  def tanh (x: t) : t = intrinsics.tanh x
  def asinh (x: t) : t = intrinsics.asinh x
  def acosh (x: t) : t = intrinsics.acosh x
  def atanh (x: t) : t = intrinsics.atanh x
  def gamma (x: t) : t = intrinsics.gamma x
  def lgamma (x: t) : t = intrinsics.lgamma x
  def erf (x: t) : t = intrinsics.erf x
  def erfc (x: t) : t = intrinsics.erfc x
  def floor (x: t) : t = intrinsics.floor x
  def ceil (x: t) : t = intrinsics.ceil x
  def trunc (x: t) : t = intrinsics.truncate x
  def round (x: t) : t = intrinsics.round x
  def atan2 (x: t) (y: t) : t = intrinsics.atan2 x y
  def hypot (x: t) (y: t) : t = intrinsics.hypot x y
  def nextafter (x: t) (y: t) : t = intrinsics.next_after x y
  def copysign (x: t) (y: t) : t = intrinsics.copy_sign x y
  def ldexp (x: t) (exponent: i32) : t = intrinsics.ldexp x exponent
  def fma (x: t) (y: t) (z: t) : t = intrinsics.fma x y z
  def mad (x: t) (y: t) (z: t) : t = x * y + z
  def lerp (from: t) (to: t) (part: t) : t = from + (to - from) * part
  def recip (x: t) : t = i32 1 / x
  def rsqrt (x: t) : t = recip (sqrt x)

  -- Whole turns come off first, which is exact.
  local def radians (half_turns: t) : t = pi * (half_turns - i32 2 * round (half_turns * f64 0.5))
  def sinpi (x: t) : t = sin (radians x)
  def cospi (x: t) : t = cos (radians x)
  def tanpi (x: t) : t = tan (radians x)
  def asinpi (x: t) : t = asin x / pi
  def acospi (x: t) : t = acos x / pi
  def atanpi (x: t) : t = atan x / pi
  def atan2pi (x: t) (y: t) : t = atan2 x y / pi

  type int_t = Bits.t
  def from_bits (x: int_t) : t = intrinsics.reinterpret x
  def to_bits (x: t) : int_t = intrinsics.reinterpret x
  def num_bits : i32 = Bits.num_bits
  def get_bit (bit: i32) (x: t) : i32 = Bits.get_bit bit (to_bits x)
  def set_bit (bit: i32) (x: t) (value: i32) : t = from_bits (Bits.set_bit bit (to_bits x) value)
}

module bool : from_prim with t = bool = conversions {type t = bool}

module i8 : integral with t = i8 = integer {
  type t = i8
  type signed = i8
  type unsigned = u8
  def bits : i32 = 8
  def lowest : t = -0x80i8
  def highest : t = 0x7fi8
}

module i16 : integral with t = i16 = integer {
  type t = i16
  type signed = i16
  type unsigned = u16
  def bits : i32 = 16
  def lowest : t = -0x8000i16
  def highest : t = 0x7fffi16
}

module i32 : integral with t = i32 = integer {
  type t = i32
  type signed = i32
  type unsigned = u32
  def bits : i32 = 32
  def lowest : t = -0x80000000i32
  def highest : t = 0x7fffffffi32
}

module i64 : integral with t = i64 = integer {
  type t = i64
  type signed = i64
  type unsigned = u64
  def bits : i32 = 64
  def lowest : t = -0x8000000000000000i64
  def highest : t = 0x7fffffffffffffffi64
}

module u8 : integral with t = u8 = natural {
  type t = u8
  type signed = i8
  type unsigned = u8
  def bits : i32 = 8
  def lowest : t = 0u8
  def highest : t = 0xffu8
}

module u16 : integral with t = u16 = natural {
  type t = u16
  type signed = i16
  type unsigned = u16
  def bits : i32 = 16
  def lowest : t = 0u16
  def highest : t = 0xffffu16
}

module u32 : integral with t = u32 = natural {
  type t = u32
  type signed = i32
  type unsigned = u32
  def bits : i32 = 32
  def lowest : t = 0u32
  def highest : t = 0xffffffffu32
}

module u64 : integral with t = u64 = natural {
  type t = u64
  type signed = i64
  type unsigned = u64
  def bits : i32 = 64
  def lowest : t = 0u64
  def highest : t = 0xffffffffffffffffu64
}

module f16 : float with t = f16 with int_t = u16 =
  floating {type t = f16 def epsilon : f64 = 0x1.0p-10} u16

module f32 : float with t = f32 with int_t = u32 =
  floating {type t = f32 def epsilon : f64 = 0x1.0p-23} u32

module f64 : float with t = f64 with int_t = u64 =
  floating {type t = f64 def epsilon : f64 = 0x1.0p-52} u64
