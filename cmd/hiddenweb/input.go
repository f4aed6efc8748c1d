package main

import (
	"fmt"
	"io"
	"os"
)

// readFile is [readLimited] for a file.
func readFile(path string, limit int, what string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	return readLimited(file, path, limit, what)
}

// readLimited reads all of an input, and refuses one that is past the limit without reading on.
// what is the kind of input, as in "a page".
func readLimited(in io.Reader, name string, limit int, what string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s is larger than %d MiB, the limit for %s", name, limit>>20, what)
	}
	return data, err
}
