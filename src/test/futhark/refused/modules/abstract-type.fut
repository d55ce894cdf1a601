-- ==
-- error: should be `f32`, but is `metres.t`

module metres : { type t val one : t } = { type t = f32 def one = 1f32 }
def main : f32 = metres.one
