package store

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"sync"
)

// compressors are kept because each takes about a megabyte to set up.
var compressors = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // fails only for an unknown level
	return w
}}

// PackEntry returns an entry as gzipped JSON. Journals repeat whole answers, so they shrink well.
func PackEntry(entry *Entry) ([]byte, error) {
	w := compressors.Get().(*gzip.Writer)
	defer compressors.Put(w)
	var packed bytes.Buffer
	w.Reset(&packed)
	if err := json.NewEncoder(w).Encode(entry); err != nil {
		return nil, fmt.Errorf("journal entry %q: %w", entry.Key, err)
	}
	err := w.Close()
	return packed.Bytes(), err
}

// UnpackEntry undoes [PackEntry].
func UnpackEntry(packed []byte) (*Entry, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("a journal entry is damaged: %w", err)
	}
	var entry Entry
	text, err := io.ReadAll(r)
	if err == nil {
		err = json.Unmarshal(text, &entry)
	}
	if err != nil {
		return nil, fmt.Errorf("a journal entry is damaged: %w", err)
	}
	return &entry, nil
}
