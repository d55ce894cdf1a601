-- | What the compiler builds in, besides the primitive types and the overloaded operators.
-- Programs can reach all of it, so nothing here may break memory safety.
module type intrinsics = {
  -- Scalar operations, under the names of dev.jera.scalar.Operator. Using one at a type that it is
  -- not defined on is an error.
  val add 't : t -> t -> t
  val subtract 't : t -> t -> t
  val multiply 't : t -> t -> t
  val divide 't : t -> t -> t
  val modulo 't : t -> t -> t
  val quotient 't : t -> t -> t
  val remainder 't : t -> t -> t
  val power 't : t -> t -> t
  val negate 't : t -> t
  val abs 't : t -> t
  val signum 't : t -> t
  val min 't : t -> t -> t
  val max 't : t -> t -> t
  val fma 't : t -> t -> t -> t
  val multiply_high 't : t -> t -> t
  val and 't : t -> t -> t
  val or 't : t -> t -> t
  val xor 't : t -> t -> t
  val not 't : t -> t
  val shift_left 't : t -> t -> t
  val shift_right 't : t -> t -> t
  val population_count 't : t -> i32
  val leading_zeros 't : t -> i32
  val trailing_zeros 't : t -> i32
  val equal 't : t -> t -> bool
  val not_equal 't : t -> t -> bool
  val less 't : t -> t -> bool
  val less_or_equal 't : t -> t -> bool
  val convert 'a 'b : a -> b
  val reinterpret 'a 'b : a -> b
  val copy_sign 't : t -> t -> t
  val next_after 't : t -> t -> t
  val ldexp 't : t -> i32 -> t
  val hypot 't : t -> t -> t
  val atan2 't : t -> t -> t
  val sqrt 't : t -> t
  val floor 't : t -> t
  val ceil 't : t -> t
  val truncate 't : t -> t
  val round 't : t -> t
  val cbrt 't : t -> t
  val exp 't : t -> t
  val log 't : t -> t
  val log2 't : t -> t
  val log10 't : t -> t
  val log1p 't : t -> t
  val sin 't : t -> t
  val cos 't : t -> t
  val tan 't : t -> t
  val asin 't : t -> t
  val acos 't : t -> t
  val atan 't : t -> t
  val sinh 't : t -> t
  val cosh 't : t -> t
  val tanh 't : t -> t
  val asinh 't : t -> t
  val acosh 't : t -> t
  val atanh 't : t -> t
  val gamma 't : t -> t
  val lgamma 't : t -> t
  val erf 't : t -> t
  val erfc 't : t -> t

  -- Views and copies.
  val zip [n] 'a 'b : [n]a -> [n]b -> *[n](a, b)
  val unzip [n] 'a 'b : [n](a, b) -> *([n]a, [n]b)
  val transpose [n] [m] 't : [n][m]t -> [m][n]t
  val flatten [n] [m] 't : [n][m]t -> [n * m]t
  val unflatten [k] 't : (n: i64) -> (m: i64) -> [k]t -> [n][m]t
  val concat [n] [m] 't : [n]t -> [m]t -> *[n + m]t
  val copy 't : t -> *t
  val manifest 't : t -> *t
  val opaque 't : t -> t

  -- Windows into a flat array: an offset, then a count and a stride for each dimension. An update
  -- takes its counts from the new values.
  val flat_index_2d [n] 't : [n]t -> i64 -> (a: i64) -> i64 -> (b: i64) -> i64 -> [a][b]t
  val flat_index_3d [n] 't :
    [n]t -> i64 -> (a: i64) -> i64 -> (b: i64) -> i64 -> (c: i64) -> i64 -> [a][b][c]t
  val flat_index_4d [n] 't :
    [n]t -> i64 -> (a: i64) -> i64 -> (b: i64) -> i64 -> (c: i64) -> i64 -> (d: i64) -> i64
    -> [a][b][c][d]t
  val flat_update_2d [n] [a] [b] 't : *[n]t -> i64 -> i64 -> i64 -> [a][b]t -> *[n]t
  val flat_update_3d [n] [a] [b] [c] 't : *[n]t -> i64 -> i64 -> i64 -> i64 -> [a][b][c]t -> *[n]t
  val flat_update_4d [n] [a] [b] [c] [d] 't :
    *[n]t -> i64 -> i64 -> i64 -> i64 -> i64 -> [a][b][c][d]t -> *[n]t

  -- Parallel constructs.
  val tabulate 't : (n: i64) -> (i64 -> t) -> *[n]t
  val map [n] 'a 'b : (a -> b) -> [n]a -> *[n]b
  val reduce [n] 't : (t -> t -> t) -> t -> [n]t -> *t
  val reduce_comm [n] 't : (t -> t -> t) -> t -> [n]t -> *t
  val scan [n] 't : (t -> t -> t) -> t -> [n]t -> *[n]t
  val filter [n] 't : (t -> bool) -> [n]t -> ?[k].*[k]t
  val partition [n] 't : (t -> bool) -> [n]t -> ?[k].([k]t, [n - k]t)
  val partition2 [n] 't : (t -> (bool, bool)) -> [n]t -> ?[k][l].([k]t, [l]t, [n - k - l]t)
  val scatter [a] [n] 't : *[a]t -> [n]i64 -> [n]t -> *[a]t
  val scatter_2d [a] [b] [n] 't : *[a][b]t -> [n](i64, i64) -> [n]t -> *[a][b]t
  val scatter_3d [a] [b] [c] [n] 't : *[a][b][c]t -> [n](i64, i64, i64) -> [n]t -> *[a][b][c]t
  val hist [a] [n] 't : *[a]t -> (t -> t -> t) -> t -> [n]i64 -> [n]t -> *[a]t
  val hist_2d [a] [b] [n] 't : *[a][b]t -> (t -> t -> t) -> t -> [n](i64, i64) -> [n]t -> *[a][b]t
  val hist_3d [a] [b] [c] [n] 't :
    *[a][b][c]t -> (t -> t -> t) -> t -> [n](i64, i64, i64) -> [n]t -> *[a][b][c]t

  -- | An array that can only be written to, from any number of places at once.
  type~ acc 't
  val acc_write [k] 't : *acc ([k]t) -> i64 -> t -> *acc ([k]t)
  val scatter_stream [k] [n] 'a 'b : *[k]a -> (*acc ([k]a) -> b -> acc ([k]a)) -> [n]b -> *[k]a
  val hist_stream [k] [n] 'a 'b :
    *[k]a -> (a -> a -> a) -> a -> (*acc ([k]a) -> b -> acc ([k]a)) -> [n]b -> *[k]a

  -- Differentiation.
  val jvp2 'a 'b : (a -> b) -> a -> a -> (*b, *b)
  val vjp2 'a 'b : (a -> b) -> a -> b -> (*b, *a)
  val with_vjp_tape 'a 'b 'c : (a -> (c, b)) -> ((c, b) -> a) -> a -> b
}
