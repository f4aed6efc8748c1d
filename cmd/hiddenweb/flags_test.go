package main

import (
	"fmt"
	"testing"

	"github.com/spf13/pflag"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/promised"
)

func TestFlagsAreAsPromised(t *testing.T) {
	var lines []string
	for _, cmd := range rootCommand().Commands() {
		lines = append(lines, cmd.Name())
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("%s --%s %s", cmd.Name(), f.Name, f.Value.Type()))
			if f.Shorthand != "" {
				lines = append(lines, fmt.Sprintf("%s -%s is --%s", cmd.Name(), f.Shorthand, f.Name))
			}
		})
	}
	promised.Check(t, "../../api/flags.txt", lines)
}
