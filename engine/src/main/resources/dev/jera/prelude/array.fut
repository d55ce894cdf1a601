-- | Building, cutting and reshaping arrays.

import "soacs"
open import "zip"

def length [n] 't (_: [n]t) : i64 = n
def null [n] 't (_: [n]t) : bool = n == 0

-- These six fail if the array is too short.
def head [n] 't (xs: [n]t) : t = xs[0]
def last [n] 't (xs: [n]t) : t = xs[n - 1]
def tail [n] 't (xs: [n]t) : [n - 1]t = xs[1:] :> [n - 1]t
def init [n] 't (xs: [n]t) : [n - 1]t = xs[:n - 1] :> [n - 1]t
def take [n] 't (i: i64) (xs: [n]t) : [i]t = xs[:i]
def drop [n] 't (i: i64) (xs: [n]t) : [n - i]t = xs[i:] :> [n - i]t

-- | The same array, which must have the given size.
def sized [m] 't (n: i64) (xs: [m]t) : [n]t = xs :> [n]t

def split [n] [m] 't (xs: [n + m]t) : ([n]t, [m]t) = (take n xs, xs[n:] :> [m]t)
def reverse [n] 't (xs: [n]t) : [n]t = xs[::-1] :> [n]t
def concat [n] [m] 't (xs: [n]t) (ys: [m]t) : *[n + m]t = intrinsics.concat xs ys
def (++) [n] [m] 't (xs: [n]t) (ys: [m]t) : *[n + m]t = intrinsics.concat xs ys

def tabulate 'a (n: i64) (f: i64 -> a) : *[n]a = intrinsics.tabulate n f

def tabulate_2d 'a (n: i64) (m: i64) (f: i64 -> i64 -> a) : *[n][m]a =
  tabulate n (\i -> tabulate m (f i))

def tabulate_3d 'a (n: i64) (m: i64) (o: i64) (f: i64 -> i64 -> i64 -> a) : *[n][m][o]a =
  tabulate n (\i -> tabulate_2d m o (f i))

def iota (n: i64) : *[n]i64 = intrinsics.tabulate n (\i -> i)
def indices [n] 't (_: [n]t) : *[n]i64 = iota n
def replicate 't (n: i64) (x: t) : *[n]t = intrinsics.tabulate n (\_ -> x)

-- | `replicate`, with a count that is inferred.
def rep 't [n] (x: t) : *[n]t = replicate n x

-- | Element `i` of the result is element `i + offset` of the argument, wrapping around.
def rotate [n] 't (offset: i64) (xs: [n]t) : *[n]t =
  tabulate n (\i -> #[unsafe] xs[(i + offset) % n])

def copy 't (x: t) : *t = intrinsics.copy x

-- | A copy that is certain to be made, in row-major order.
def manifest 't (x: t) : *t = intrinsics.manifest x

def transpose [n] [m] 't (xs: [n][m]t) : [m][n]t = intrinsics.transpose xs

def flatten [n] [m] 't (xs: [n][m]t) : [n * m]t = intrinsics.flatten xs
def flatten_3d [n] [m] [l] 't (xs: [n][m][l]t) : [n * m * l]t = flatten (flatten xs)
def flatten_4d [n] [m] [l] [k] 't (xs: [n][m][l][k]t) : [n * m * l * k]t = flatten_3d (flatten xs)

def unflatten 't [n] [m] (xs: [n * m]t) : [n][m]t = intrinsics.unflatten n m xs

def unflatten_3d 't [n] [m] [l] (xs: [n * m * l]t) : [n][m][l]t =
  intrinsics.unflatten n m (intrinsics.unflatten (n * m) l xs)

def unflatten_4d 't [n] [m] [l] [k] (xs: [n * m * l * k]t) : [n][m][l][k]t =
  unflatten_3d (intrinsics.unflatten (n * m * l) k xs)

def and [n] (xs: [n]bool) : bool = reduce_comm (&&) true xs
def or [n] (xs: [n]bool) : bool = reduce_comm (||) false xs

-- | A sequential fold from the first element.
def foldl [n] 'a 'b (f: a -> b -> a) (start: a) (xs: [n]b) : a =
  loop state = start for x in xs do f state x

-- | A sequential fold from the last element.
def foldr [n] 'a 'b (f: b -> a -> a) (start: a) (xs: [n]b) : a =
  loop state = start for x in reverse xs do f x state
