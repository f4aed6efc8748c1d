//go:build unix

package postgres_test

import (
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestOpen(t *testing.T) {
	server := testenv.Postgres(t)
	open := func(address string) error {
		s, err := postgres.Open(t.Context(), address, postgres.Config{})
		if err != nil {
			return err
		}
		return s.Close()
	}
	address := server.Database()
	var processes errgroup.Group
	for range 4 {
		processes.Go(func() error { return open(address) })
	}
	must(t, processes.Wait())

	p := newProcess(t, address, postgres.Config{})
	must(t, p.store.Close()) // which leaves its caller's pool open
	_, err := p.pool.Exec(t.Context(), `UPDATE hiddenweb.format SET version = 99`)
	must(t, err)

	_, rest, _ := strings.Cut(address, "@")
	host, _, _ := strings.Cut(rest, "/")
	refuses := func(address, want string) {
		if err := open(address); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: got %v, want %q and no password", address, err, want)
		}
	}
	refuses(address, "format 99 is newer")
	refuses("postgres://postgres:sesame@"+host+"/missing", `"missing" does not exist`)
	refuses("postgres://nobody:sesame@"+rest, `"nobody" does not exist`)
	refuses("postgres://postgres:sesame%zz@"+rest, "not valid")
	refuses("postgres://"+host+"/sesame@"+rest, "not valid") // a password with a bare slash
	refuses("postgres://postgres:sesame@"+rest+"&connect_timeout=soon", "not valid")
	refuses("host=127.0.0.1 password='sesame", "not valid")
	refuses("postgres://postgres:sesame@"+host+"/missing?sslmode=prefer", `/missing: FATAL: database "missing"`) // and no word of TLS
	server.Stop()
	refuses("postgres://postgres:sesame@"+rest, "no server answers: dial tcp "+host+": connect: connection refused")
}
