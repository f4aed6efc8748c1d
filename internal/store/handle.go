package store

// Handle is a [Backend] as callers hold it. It shows nothing of the contract, which can thus change.
type Handle struct{ backend Backend }

// Wrap is how an adapter hands out its backend.
func Wrap(backend Backend) *Handle { return &Handle{backend} }

// Unwrap returns a handle's backend, or nil if it is nil or came from no adapter.
func Unwrap(h *Handle) Backend {
	if h == nil {
		return nil
	}
	return h.backend
}

// Close releases the store. No crawl or reader may be using it.
func (h *Handle) Close() error {
	if Unwrap(h) == nil {
		return nil
	}
	return h.backend.Close()
}
