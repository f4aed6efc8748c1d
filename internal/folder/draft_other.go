//go:build !linux

package folder

func newDraft(folder string) (draft, error) { return newHiddenDraft(folder) }
