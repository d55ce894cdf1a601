-- ==
-- error: it has no value `zero`

module m : { type t val zero : t } = { type t = f32 }
