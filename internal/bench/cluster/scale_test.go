//go:build linux

package cluster

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

var (
	sites       = flag.Int("sites", 48, "how many sites to crawl, at most 250")
	records     = flag.Int("records", 100, "records on each site")
	concurrency = flag.Int("concurrency", 1, "sites that each process works on at once")
	workFor     = flag.String("work-for", "", "be a worker of the database at this URL")
)

const (
	latency = 50 * time.Millisecond
	// delay is too short to slow the crawl, but has every request take its turn through the database.
	delay = 10 * time.Millisecond
)

func TestMain(m *testing.M) {
	if flag.Parse(); *workFor == "" {
		os.Exit(m.Run())
	}
	err := withEngine(context.Background(), *workFor, func(engine *hiddenweb.Engine) error {
		fmt.Println("ready")
		return engine.WorkUntilDone(context.Background())
	})
	if err != nil {
		log.Fatal(err)
	}
}

func withEngine(ctx context.Context, database string, use func(*hiddenweb.Engine) error) error {
	store, err := postgres.Open(ctx, database, postgres.Config{})
	if err != nil {
		return err
	}
	defer func() { _ = store.Close() }()
	engine, err := hiddenweb.New(hiddenweb.Config{Store: store, AllowPrivate: true, Concurrency: *concurrency, Delay: delay})
	if err != nil {
		return err
	}
	return use(engine)
}

// BenchmarkProcesses times a job from its registering to its last record, with the workers waiting.
func BenchmarkProcesses(b *testing.B) {
	server, job := testenv.Postgres(b), hiddenweb.Job{Seeds: serveSites(b), SitePages: 3}
	var alone time.Duration
	for _, processes := range []int{1, 3, 8} {
		b.Run(fmt.Sprint(processes), func(b *testing.B) {
			if b.N > 1 {
				b.Skip("needs -benchtime 1x")
			}
			database := server.Database()
			workers := startWorkers(b, database, processes-1)
			var summary hiddenweb.Summary
			var before load
			var idle time.Duration
			err := withEngine(b.Context(), database, func(engine *hiddenweb.Engine) (err error) {
				before = readLoad(b, database)
				idle = -idleTime(b)
				b.ResetTimer()
				defer func() { b.StopTimer(); idle += idleTime(b) }()
				summary, err = engine.Crawl(b.Context(), job, func(context.Context, *hiddenweb.Result) error { return nil })
				return err
			})
			if err != nil || summary.Records != *sites**records {
				b.Fatalf("%d records of %d, and error %v", summary.Records, *sites**records, err)
			}
			for _, worker := range workers {
				if err := worker.Wait(); err != nil {
					b.Fatal("a worker failed:", err)
				}
			}
			if processes == 1 {
				alone = b.Elapsed()
			}
			if alone > 0 {
				b.ReportMetric(alone.Seconds()/b.Elapsed().Seconds(), "speedup")
			}
			b.ReportMetric(float64(summary.Requests), "requests")
			b.ReportMetric(loadAverage(b), "loadavg")
			b.ReportMetric(idle.Seconds()/b.Elapsed().Seconds(), "idle-cores") // near 0, the CPU was the limit
			awaitDisconnection(b, database)
			for unit, after := range readLoad(b, database) {
				b.ReportMetric((after-before[unit])/float64(summary.Requests), unit+"/request")
			}
		})
	}
}

// serveSites gives each site an address of its own, which makes it a site of its own.
func serveSites(b *testing.B) (homes []string) {
	for i := range *sites {
		site := hiddenwebtest.Books(*records, uint64(i))
		site.Latency, site.MatchAll = latency, true // every site takes the same number of requests
		listener, err := new(net.ListenConfig).Listen(b.Context(), "tcp", fmt.Sprintf("127.0.0.%d:0", i+2))
		if err != nil {
			b.Fatal(err)
		}
		server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: site}}
		server.Start()
		b.Cleanup(server.Close)
		homes = append(homes, server.URL)
	}
	return homes
}

func startWorkers(b *testing.B, database string, n int) (workers []*exec.Cmd) {
	for range n {
		worker := exec.CommandContext(b.Context(), os.Args[0], "-work-for", database, "-concurrency", fmt.Sprint(*concurrency))
		worker.Stderr = os.Stderr
		out, err := worker.StdoutPipe()
		if err == nil {
			err = worker.Start()
		}
		if err == nil {
			_, err = bufio.NewReader(out).ReadString('\n')
		}
		if err != nil {
			b.Fatal("starting a worker:", err)
		}
		workers = append(workers, worker)
	}
	return workers
}
