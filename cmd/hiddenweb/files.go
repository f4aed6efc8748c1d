package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/folder"
)

// filesFlags say where documents go.
type filesFlags struct {
	folder   string
	maxBytes int64
}

func (f *filesFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.folder, "files", "", "save the documents that records link to in this `folder`")
	cmd.Flags().Int64Var(&f.maxBytes, "file-bytes", 0, "with --files, the largest document (default 1073741824)")
}

// apply makes the folder at once, so that a bad path fails before any request.
func (f *filesFlags) apply(cmd *cobra.Command, config *hiddenweb.Config) error {
	switch {
	case f.maxBytes < 0:
		return usagef("--file-bytes cannot be negative")
	case f.folder != "":
	case cmd.Flags().Changed("files") || f.maxBytes > 0:
		return usagef("give --files the folder to save documents in")
	default:
		return nil
	}
	if err := folder.Folder(f.folder).Make(); err != nil {
		return fmt.Errorf("--files: %w", err)
	}
	config.Files, config.Limits.FileBytes = hiddenweb.Folder(f.folder), f.maxBytes
	return nil
}
