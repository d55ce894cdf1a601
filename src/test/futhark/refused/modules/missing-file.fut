-- ==
-- error: there is no file `absent.fut`

import "absent"
