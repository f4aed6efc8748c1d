package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb/archive"
)

func serveCommand() *cobra.Command {
	var store archiveFlags
	var addr string
	cmd := &cobra.Command{
		Use:     "serve --store FILE",
		Short:   "Serve a stored crawl's report on loopback, live, and its records to search and download",
		Example: "  hiddenweb serve --store crawl.db --addr :8080",
		Args:    needs("only flags, such as --store FILE", cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, port, err := net.SplitHostPort(addr)
			if err != nil {
				return usagef("--addr %q is not like :8080 or 127.0.0.1:8080", addr)
			}
			host = cmp.Or(host, "127.0.0.1")
			if store.shared() {
				return store.read(cmd, func(stored *archive.Archive) error { return serveReport(cmd, host, port, stored.Handler()) })
			}
			// A wrong path or name is an error at once, and not at the first request.
			if err := store.read(cmd, func(*archive.Archive) error { return nil }); err != nil {
				return err
			}
			file := &followedFile{cmd: cmd, flags: &store}
			defer file.close()
			return serveReport(cmd, host, port, file)
		},
	}
	store.add(cmd)
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:0", "the `host:port` to listen on; no host is loopback, and port 0 is any free one")
	return cmd
}

// serveReport serves until the command is interrupted.
func serveReport(cmd *cobra.Command, host, port string, report http.Handler) error {
	ctx := cmd.Context()
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/{$}", report)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		writeErrorPage(w, http.StatusNotFound, "There is no such page.")
	})
	server := &http.Server{
		Handler:           ownHostOnly(host, mux),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	fmt.Fprintf(cmd.OutOrStdout(), "http://%s/\n", listener.Addr())
	if at, ok := listener.Addr().(*net.TCPAddr); ok && !at.IP.IsLoopback() {
		fmt.Fprintln(cmd.ErrOrStderr(), "This is not loopback: whoever can reach it can read every record.")
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Serving the report. Ctrl-C stops.")

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// A browser's spare connections would hold Shutdown up for seconds.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 300*time.Millisecond)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close()
	}
	return ctx.Err()
}

// ownHostOnly refuses requests under a name that the user did not give. Any web page could otherwise
// point its own name at this machine, and read the records as its own.
func ownHostOnly(own string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		if net.ParseIP(host) == nil && !strings.EqualFold(host, "localhost") && !strings.EqualFold(host, own) {
			http.Error(w, "Open the report at the address that 'hiddenweb serve' printed.", http.StatusMisdirectedRequest)
			return
		}
		next.ServeHTTP(w, r)
	})
}
