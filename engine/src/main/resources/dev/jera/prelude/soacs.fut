-- | The parallel combinators.
--
-- An operator that is passed with a `neutral` element must be associative and leave values
-- unchanged when it joins them with that element. Nothing checks this.

import "zip"

def map 'a [n] 'x (f: a -> x) (as: [n]a) : *[n]x = intrinsics.map f as
def map1 'a [n] 'x (f: a -> x) (as: [n]a) : *[n]x = intrinsics.map f as

def map2 'a 'b [n] 'x (f: a -> b -> x) (as: [n]a) (bs: [n]b) : *[n]x =
  intrinsics.map (\(a, b) -> f a b) (intrinsics.zip as bs)

def map3 'a 'b 'c [n] 'x (f: a -> b -> c -> x) (as: [n]a) (bs: [n]b) (cs: [n]c) : *[n]x =
  map2 (\(a, b) c -> f a b c) (zip as bs) cs

def map4 'a 'b 'c 'd [n] 'x (f: a -> b -> c -> d -> x) (as: [n]a) (bs: [n]b) (cs: [n]c) (ds: [n]d)
    : *[n]x =
  map2 (\(a, b) (c, d) -> f a b c d) (zip as bs) (zip cs ds)

def map5 'a 'b 'c 'd 'e [n] 'x
         (f: a -> b -> c -> d -> e -> x) (as: [n]a) (bs: [n]b) (cs: [n]c) (ds: [n]d) (es: [n]e)
    : *[n]x =
  map3 (\(a, b) (c, d) e -> f a b c d e) (zip as bs) (zip cs ds) es

def reduce [n] 'a (op: a -> a -> a) (neutral: a) (as: [n]a) : *a = intrinsics.reduce op neutral as

-- | `reduce` for an operator that is also commutative.
def reduce_comm [n] 'a (op: a -> a -> a) (neutral: a) (as: [n]a) : *a =
  intrinsics.reduce_comm op neutral as

def all [n] 'a (f: a -> bool) (as: [n]a) : bool = reduce_comm (&&) true (map f as)
def any [n] 'a (f: a -> bool) (as: [n]a) : bool = reduce_comm (||) false (map f as)

-- | Element `i` joins the elements up to and including `i`.
def scan [n] 'a (op: a -> a -> a) (neutral: a) (as: [n]a) : *[n]a = intrinsics.scan op neutral as

-- | Element `i` joins the elements before `i`.
def exscan [n] 'a (op: a -> a -> a) (neutral: a) (as: [n]a) : *[n]a =
  scan op neutral (intrinsics.tabulate n (\i -> if i == 0 then neutral else #[unsafe] as[i - 1]))

-- | Writes each value at its position. Positions that are out of range are skipped, and which of
-- several values at one position stays is not defined.
def scatter 't [k] [n] (dest: *[k]t) (is: [n]i64) (vs: [n]t) : *[k]t = intrinsics.scatter dest is vs

def scatter_2d 't [k] [n] [l] (dest: *[k][n]t) (is: [l](i64, i64)) (vs: [l]t) : *[k][n]t =
  intrinsics.scatter_2d dest is vs

def scatter_3d 't [k] [n] [o] [l] (dest: *[k][n][o]t) (is: [l](i64, i64, i64)) (vs: [l]t)
    : *[k][n][o]t =
  intrinsics.scatter_3d dest is vs

-- | `scatter` into `k` copies of `background`.
def spread 't [n] (k: i64) (background: t) (is: [n]i64) (vs: [n]t) : *[k]t =
  scatter (intrinsics.tabulate k (\_ -> background)) is vs

-- | Joins each value to the element at its position, with an operator that is also commutative.
-- Positions that are out of range are skipped.
def reduce_by_index 'a [k] [n] (dest: *[k]a) (op: a -> a -> a) (neutral: a) (is: [n]i64) (as: [n]a)
    : *[k]a =
  intrinsics.hist dest op neutral is as

def reduce_by_index_2d 'a [k] [n] [m]
    (dest: *[k][m]a) (op: a -> a -> a) (neutral: a) (is: [n](i64, i64)) (as: [n]a) : *[k][m]a =
  intrinsics.hist_2d dest op neutral is as

def reduce_by_index_3d 'a [k] [n] [m] [l]
    (dest: *[k][m][l]a) (op: a -> a -> a) (neutral: a) (is: [n](i64, i64, i64)) (as: [n]a)
    : *[k][m][l]a =
  intrinsics.hist_3d dest op neutral is as

-- | `reduce_by_index` into `k` neutral elements.
def hist 'a [n] (op: a -> a -> a) (neutral: a) (k: i64) (is: [n]i64) (as: [n]a) : *[k]a =
  reduce_by_index (intrinsics.tabulate k (\_ -> neutral)) op neutral is as

-- | The elements that pass, in their order.
def filter [n] 'a (p: a -> bool) (as: [n]a) : *[]a = intrinsics.filter p as

-- | The elements that pass and those that do not, each in their order.
def partition [n] 'a (p: a -> bool) (as: [n]a) : ?[k].([k]a, [n - k]a) = intrinsics.partition p as

-- | The elements that pass the first test, those left that pass the second, and the rest.
def partition2 [n] 'a (p1: a -> bool) (p2: a -> bool) (as: [n]a)
    : ?[k][l].([k]a, [l]a, [n - k - l]a) =
  intrinsics.partition2 (\a -> if p1 a then (true, false) else (false, p2 a)) as

-- | Maps a function that gives a segment of any length and one more value. The results are each
-- segment's length, a flag at the first element of each segment, where each segment starts, all
-- segments end to end, and the other values.
def flatmap [n] 'a 'b 'c (f: a -> ?[k].([k]b, c)) (as: [n]a)
    : ?[m].([n]i64, [m]bool, [n]i64, [m]b, [n]c) =
  let (lengths, others) = unzip (map (\a -> let [k] (_: [k]b, other) = f a in (k, other)) as)
  let starts = exscan (+) 0 lengths
  let m = reduce_comm (+) 0 lengths
  let heads = map2 (\start k -> if k == 0 then -1 else start) starts lengths
  let flags = spread m false heads (map (\_ -> true) heads)
  let write_segment (target: *intrinsics.acc ([m]b)) (a, start) : intrinsics.acc ([m]b) =
    let [k] (segment: [k]b, _) = f a
    in loop target for i < k do intrinsics.acc_write target (start + i) (#[unsafe] segment[i])
  let blank : [m]b = #[blank] intrinsics.tabulate m (\_ -> ???)
  in (lengths, flags, starts, intrinsics.scatter_stream blank write_segment (zip as starts), others)

-- | `flatmap` without the other values.
def flatmap' [n] 'a 'b (f: a -> ?[k].[k]b) (as: [n]a) : ?[m].([n]i64, [m]bool, [n]i64, [m]b) =
  let (lengths, flags, starts, elements, _) = flatmap (\a -> (f a, ())) as
  in (lengths, flags, starts, elements)
