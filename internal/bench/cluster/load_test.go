//go:build linux

package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// load is what the server has done so far, by unit.
type load map[string]float64

func query(b *testing.B, database, statement string, targets ...any) {
	b.Helper()
	conn, err := pgx.Connect(b.Context(), database)
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = conn.Close(b.Context()) }()
	if err := conn.QueryRow(b.Context(), statement).Scan(targets...); err != nil {
		b.Fatal(err)
	}
}

func readLoad(b *testing.B, database string) load {
	var transactions, writes, wal, size float64
	var pidFile string
	query(b, database, `SELECT xact_commit + xact_rollback, pg_snapshot_xmax(pg_current_snapshot())::text::bigint,
		pg_current_wal_insert_lsn() - '0/0', pg_database_size(datname), pg_read_file('postmaster.pid')
		FROM pg_stat_database WHERE datname = current_database()`, &transactions, &writes, &wal, &size, &pidFile)
	return load{
		"transactions": transactions, "writes": writes, "WAL-kB": wal / 1000, "stored-kB": size / 1000,
		"db-CPU-ms": cpuMilliseconds(strings.Fields(pidFile)[0]),
	}
}

// awaitDisconnection lets the clients' sessions end, which is when they have surely added to the counts.
func awaitDisconnection(b *testing.B, database string) {
	for sessions := 2; sessions > 1; time.Sleep(50 * time.Millisecond) {
		query(b, database, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()`, &sessions)
	}
}

// cpuMilliseconds is the time used by a process and its children, dead or alive.
func cpuMilliseconds(pid string) (total float64) {
	const parent, firstTime, tick = 1, 11, 10 // fields after the command's name; milliseconds
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, err := os.ReadFile(path)
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if err != nil || len(fields) == 0 || fields[parent] != pid && path != "/proc/"+pid+"/stat" {
			continue
		}
		for _, field := range fields[firstTime : firstTime+4] {
			ticks, _ := strconv.ParseFloat(field, 64)
			total += ticks * tick
		}
	}
	return total
}

func loadAverage(b *testing.B) (lastMinute float64) {
	scanFile(b, "/proc/loadavg", &lastMinute)
	return lastMinute
}

// idleTime is summed over the machine's cores.
func idleTime(b *testing.B) time.Duration {
	var up, idle float64
	scanFile(b, "/proc/uptime", &up, &idle)
	return time.Duration(idle * float64(time.Second))
}

func scanFile(b *testing.B, path string, targets ...any) {
	text, err := os.ReadFile(path)
	if err == nil {
		_, err = fmt.Sscan(string(text), targets...)
	}
	if err != nil {
		b.Fatal(err)
	}
}
