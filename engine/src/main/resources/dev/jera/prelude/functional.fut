-- | Plumbing for functions.

def (|>) '^a '^b (x: a) (f: a -> b) : b = f x
def (<|) '^a '^b (f: a -> b) (x: a) : b = f x
def (>->) '^a '^b '^c (f: a -> b) (g: b -> c) (x: a) : c = g (f x)
def (<-<) '^a '^b '^c (g: b -> c) (f: a -> b) (x: a) : c = g (f x)

def flip '^a '^b '^c (f: a -> b -> c) (y: b) (x: a) : c = f x y
def curry '^a '^b '^c (f: (a, b) -> c) (x: a) (y: b) : c = f (x, y)
def uncurry '^a '^b '^c (f: a -> b -> c) (x: a, y: b) : c = f x y
def const '^a '^b (x: a) (_: b) : a = x
def id '^a (x: a) : a = x

-- | Applies `step` a number of times.
def iterate 'a (times: i32) (step: a -> a) (start: a) : a =
  loop state = start for _ < times do step state

-- | Applies `step` for as long as `unfinished` holds, which may be never.
def iterate_while 'a (unfinished: a -> bool) (step: a -> a) (start: a) : a =
  loop state = start while unfinished state do step state

def iterate_until 'a (finished: a -> bool) (step: a -> a) (start: a) : a =
  iterate_while (\state -> !(finished state)) step start
