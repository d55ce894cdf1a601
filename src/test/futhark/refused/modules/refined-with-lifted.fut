-- ==
-- error: an array cannot have elements of the size-lifted type

module type boxed = { type t }
module f (P: { type~ t }) (B: boxed with t = P.t) = { def none : [0]B.t = [] }
