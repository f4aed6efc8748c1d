package frontier

import "regexp"

var acting = regexp.MustCompile(`(?i)[/=:](log|sign)[-_]?(out|off)\b|add[-_]?to[-_]?cart|action=(delete|edit|purge|watch)|/(delete|unsubscribe)\b`)

// Acts reports whether following a link may change something on the site.
func Acts(l Link) bool { return acting.MatchString(l.URL) }
