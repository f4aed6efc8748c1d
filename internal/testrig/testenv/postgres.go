//go:build unix

package testenv

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

// PostgresServer is a private PostgreSQL on loopback. Its methods fail the test that started it.
type PostgresServer struct {
	tb        testing.TB
	bin, dir  string
	port      string
	account   *syscall.Credential // nil unless we are root, whom the server refuses
	databases atomic.Int64
}

// Postgres starts a server that lasts as long as the test. That takes a moment, and the first of a
// process a second, so let subtests share one.
func Postgres(tb testing.TB) *PostgresServer {
	tb.Helper()
	s := &PostgresServer{tb: tb, bin: postgresPrograms(tb), port: freePort(tb)}
	var err error
	if s.dir, err = os.MkdirTemp("", "postgres"); err != nil { //nolint:usetesting // another account cannot enter TempDir
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		_ = s.command("pg_ctl", "stop", "-m", "immediate").Run() // it may be stopped already
		_ = os.RemoveAll(s.dir)
	})
	if os.Geteuid() == 0 {
		s.account = unprivileged(tb)
		if err := os.Chown(s.dir, int(s.account.Uid), int(s.account.Gid)); err != nil {
			tb.Fatal(err)
		}
	}
	s.makeCluster()
	s.Start()
	return s
}

// Database makes an empty database and returns its URL.
func (s *PostgresServer) Database() string {
	s.tb.Helper()
	name := fmt.Sprint("test", s.databases.Add(1))
	s.run("createdb", "--host=127.0.0.1", "--port="+s.port, "--username=postgres", name)
	return "postgres://postgres@127.0.0.1:" + s.port + "/" + name + "?sslmode=disable"
}

// TransactionPooler starts a PgBouncer in transaction mode, and returns the URL by which it leads to
// the database at a URL.
func (s *PostgresServer) TransactionPooler(url string) string {
	s.tb.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		if program, err = exec.LookPath("/usr/sbin/pgbouncer"); err != nil {
			Missing(s.tb, "needs pgbouncer, on PATH or in /usr/sbin")
		}
	}
	port := freePort(s.tb)
	settings := filepath.Join(s.dir, "pgbouncer"+port+".ini")
	text := "[databases]\n* = host=127.0.0.1 user=postgres port=" + s.port + "\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = " + port +
		"\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\n"
	if err := os.WriteFile(settings, []byte(text), 0o644); err != nil {
		s.tb.Fatal(err)
	}
	cmd := exec.CommandContext(s.tb.Context(), program, settings)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.account}
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.tb.Fatal(err)
	}
	s.tb.Cleanup(func() { _ = cmd.Wait() }) // the end of the test's context kills it
	var last string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if last = lines.Text(); strings.Contains(last, "process up") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return strings.Replace(url, ":"+s.port+"/", ":"+port+"/", 1)
		}
	}
	s.tb.Fatalf("pgbouncer ended: %s", last)
	return ""
}

// Restore runs a dump in the database at a URL.
func (s *PostgresServer) Restore(url string, dump io.Reader) {
	s.tb.Helper()
	cmd := s.command("psql", "--quiet", "--no-psqlrc", "--set=ON_ERROR_STOP=1", url)
	cmd.Stdin = dump
	if out, err := cmd.CombinedOutput(); err != nil {
		s.tb.Fatalf("psql: %v\n%s", err, out)
	}
}

// Start starts a server that was stopped, and returns when it takes connections.
func (s *PostgresServer) Start() {
	s.tb.Helper()
	s.run("pg_ctl", "start", "--wait", "--log", filepath.Join(s.dir, "log"), "-o",
		"-h 127.0.0.1 -p "+s.port+" -c unix_socket_directories= -c fsync=off -c full_page_writes=off -c max_connections=300")
}

// Stop stops the server as a crash would.
func (s *PostgresServer) Stop() {
	s.tb.Helper()
	s.run("pg_ctl", "stop", "--wait", "-m", "immediate")
}

// Restart is Stop and then Start.
func (s *PostgresServer) Restart() {
	s.tb.Helper()
	s.Stop()
	s.Start()
}

func (s *PostgresServer) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.bin, program), args...) //nolint:noctx // it also runs after the test's context has ended
	cmd.Dir = s.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "PGDATA=" + filepath.Join(s.dir, "data")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.account}
	return cmd
}

func (s *PostgresServer) run(program string, args ...string) {
	s.tb.Helper()
	if out, err := s.command(program, args...).CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		s.tb.Fatalf("%s: %v\n%s%s", program, err, out, log)
	}
}

func postgresPrograms(tb testing.TB) (dir string) {
	tb.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/createdb")
	if path, err := exec.LookPath("initdb"); err == nil && len(found) == 0 {
		found = append(found, path)
	}
	if len(found) == 0 {
		Missing(tb, "needs PostgreSQL's initdb, on PATH or under /usr/lib/postgresql")
	}
	return filepath.Dir(found[len(found)-1])
}

func unprivileged(tb testing.TB) *syscall.Credential {
	tb.Helper()
	for _, name := range []string{"postgres", "nobody"} {
		if account, err := user.Lookup(name); err == nil {
			uid, _ := strconv.ParseUint(account.Uid, 10, 32)
			gid, _ := strconv.ParseUint(account.Gid, 10, 32)
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		}
	}
	Missing(tb, "PostgreSQL does not run as root, and there is no user postgres or nobody")
	return nil
}

func freePort(tb testing.TB) string {
	tb.Helper()
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}
