module type monoid = { type t val zero : t val add : t -> t -> t }

module summing (M: monoid) = {
  def sum (xs: []M.t) : M.t = reduce M.add M.zero xs
}

module counter : { type t val start : t val bump : *t -> *t val read : t -> i32 } = {
  type t = [1]i32
  def start = [0i32]
  def bump (c: *t) = c with [0] = c[0] + 1
  def read (c: t) = c[0]
}

module ints = summing { type t = i32 def zero = 0i32 def add = (i32.+) }

-- A constant of an abstract type may be returned or consumed, and keeps its value.
-- ==
-- input { [1, 2] } output { 3 1 0 }
def main (xs: []i32) =
  (ints.sum xs, counter.read (counter.bump counter.start), counter.read counter.start)
