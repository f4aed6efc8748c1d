package store

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// WithStoredFiles adds to a record's files those of the last run that none of them replaces. It is for a
// record that could not be read whole. asStored gives a file's address as the store would have it.
func WithStoredFiles(files, stored []response.File, asStored func(address string) string) []response.File {
	for _, old := range stored {
		replaces := func(file response.File) bool { return file.SHA256 == old.SHA256 || asStored(file.URL) == old.URL }
		if !slices.ContainsFunc(files, replaces) {
			files = append(files, old)
		}
	}
	return files
}
