-- ==
-- error: is defined as a `type~`, but the module type allows only a `type`

module m : { type t } = { type~ t = []u8 }
