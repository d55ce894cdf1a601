-- | Automatic differentiation. A name that ends in 2 also gives the function's own result, first.

-- | Forward mode: how the result moves when `x` moves in a direction.
def jvp2 'a 'b (f: a -> b) (x: a) (direction: a) : (*b, *b) = intrinsics.jvp2 f x direction
def jvp 'a 'b (f: a -> b) (x: a) (direction: a) : *b = (jvp2 f x direction).1

-- | Reverse mode: the gradient of a weighted sum of the result's parts.
def vjp2 'a 'b (f: a -> b) (x: a) (weights: b) : (*b, *a) = intrinsics.vjp2 f x weights
def vjp 'a 'b (f: a -> b) (x: a) (weights: b) : *a = (vjp2 f x weights).1

-- | `jvp` in many directions.
def jmp 'a 'b [n] (f: a -> b) (x: a) (directions: [n]a) : *[n]b = intrinsics.map (jvp f x) directions
def jmp2 'a 'b [n] (f: a -> b) (x: a) (directions: [n]a) : (*b, *[n]b) = (intrinsics.copy (f x), jmp f x directions)

-- | `vjp` with many sets of weights.
def mjp 'a 'b [n] (f: a -> b) (x: a) (weights: [n]b) : *[n]a = intrinsics.map (vjp f x) weights
def mjp2 'a 'b [n] (f: a -> b) (x: a) (weights: [n]b) : (*b, *[n]a) = (intrinsics.copy (f x), mjp f x weights)

-- | The second result of `f x`. Reverse mode does not look inside `f`: it calls `backward` with
-- the first result and the adjoint of the second. Variables that `f` captures get no adjoint.
def with_vjp_tape 'a 'b 'c (f: a -> (c, b)) (backward: (c, b) -> a) (x: a) : b =
  intrinsics.with_vjp_tape f backward x

-- | `with_vjp_tape`, where what `backward` needs is the result itself.
def with_vjp 'a 'b (f: a -> b) (backward: b -> b -> a) (x: a) : b =
  with_vjp_tape (\a -> let b = f a in (b, b)) (\(b, adjoint) -> backward b adjoint) x
