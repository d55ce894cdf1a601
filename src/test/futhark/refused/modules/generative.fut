-- ==
-- error: should be `b.t`, but is `a.t`

module unit (_P: {}) : { type t val it : t } = { type t = () def it = () }
module a = unit {}
module b = unit {}
def mixed : b.t = a.it
