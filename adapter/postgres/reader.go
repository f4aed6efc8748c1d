package postgres

import "github.com/hiddenweb-go/hiddenweb/internal/store"

// unwritten stands for the methods that the backend does not have yet.
type unwritten struct{ store.Reader }
