// Command hiddenweb gets the records out of sites that show them only through a search form.
//
// Run "hiddenweb demo" to see it work, and "hiddenweb help" for the rest. Data goes to standard
// output; progress, the summary and errors go to standard error.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// Exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitUnmet       = 3
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:     "hiddenweb",
		Short:   "Get the records out of sites that show them only through a search form",
		Version: version(),

		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(demoCommand(), crawlCommand(), lookupCommand(), locateCommand(), inspectCommand(), tableCommand(), recipeCommand(),
		searchCommand(), exportCommand(), reportCommand(), serveCommand(), jobsCommand(), workerCommand())
	return root
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root, started := rootCommand(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	message := withFlags(err.Error())
	switch {
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return exitInterrupted
	case !started || errors.As(err, new(usageError)):
		fmt.Fprintf(stderr, "hiddenweb: %s\nSee '%s --help'.\n", printable(withoutSecrets(message, args)), cmd.CommandPath())
		return exitUsage
	case errors.As(err, new(unmetError)):
		fmt.Fprintf(stderr, "hiddenweb: %s\n", printable(message))
		return exitUnmet
	default:
		fmt.Fprintf(stderr, "hiddenweb: %s\n", printable(withoutSecrets(strings.TrimPrefix(message, "hiddenweb: "), args)))
		return exitFailed
	}
}

// withoutSecrets takes databases' URLs out of a message, which quotes one that was typed in the
// wrong place.
func withoutSecrets(message string, args []string) string {
	for _, arg := range args {
		scheme := strings.Index(strings.ToLower(arg), "postgres")
		if _, rest, ok := strings.Cut(arg[max(scheme, 0):], "://"); scheme >= 0 && ok && strings.ContainsAny(rest, "@=") {
			quoted := strconv.Quote(rest)
			message = strings.NewReplacer(rest, "...", quoted[1:len(quoted)-1], "...").Replace(message)
		}
	}
	return message
}

// unmetError says that a crawl or a list of look-ups ran, but that its records are not what was demanded.
type unmetError struct{ error }

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// needs checks a command's arguments, and says in words what it takes.
func needs(what string, check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) != nil {
			return usagef("%s takes %s", cmd.Name(), what)
		}
		return nil
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
