// Package postgres keeps crawls in PostgreSQL, where any number of processes can work on them at
// once. One calls [hiddenweb.Engine.Crawl] and gets the results; the others call
// [hiddenweb.Engine.Work], and may join or leave at any time.
//
//	store, err := postgres.Open(ctx, "postgres://user@host/database", postgres.Config{})
//	if err != nil {
//		return err
//	}
//	defer store.Close()
//	engine, err := hiddenweb.New(hiddenweb.Config{Store: store})
//
// The tables are in the schema "hiddenweb", which is made and upgraded when a store is opened. Some
// belong to River, the job queue that hands out the sites. Connect to the server itself or through a
// pooler in session mode: a running job holds an advisory lock, and River listens for notifications.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlread"
)

// Config is how a store behaves. The zero value is every default.
type Config struct {
	// Logger is told when the connection is lost and when it is back. Nil logs nothing.
	Logger *slog.Logger
	// Lease is how long this process may be silent before its sites go to others. The default is
	// 15 seconds, and the least is 100 milliseconds.
	Lease time.Duration
	// Patience is how long a crawl or a worker waits for a database that is lost or read-only. The default is 10 minutes.
	Patience time.Duration
}

const (
	defaultLease    = 15 * time.Second
	leastLease      = 100 * time.Millisecond
	defaultPatience = 10 * time.Minute
	connectTimeout  = 5 * time.Second
)

// The parser's own error is left out, because it quotes the address and may miss the password in it.
var errAddress = errors.New("postgres: the address is not valid: write postgres://user:password@host:5432/database, " +
	"percent-encode any punctuation in the password, and check the options and the files that they name")

// Open connects to the database at a postgres:// URL, or a string of keyword=value settings, as
// [pgxpool.ParseConfig] reads them. It fails at once if the server cannot be reached.
func Open(ctx context.Context, address string, config Config) (*hiddenweb.Store, error) {
	settings, err := pgxpool.ParseConfig(address)
	if err != nil || spillsPassword(address) {
		return nil, errAddress
	}
	settings.ConnConfig.ConnectTimeout = cmp.Or(settings.ConnConfig.ConnectTimeout, connectTimeout)
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), settings)
	if err != nil {
		return nil, fmt.Errorf("postgres: %w", err)
	}
	b, err := newBackend(ctx, pool, config)
	if err != nil {
		pool.Close()
		return nil, err
	}
	b.ownsPool = true
	return store.Wrap(b), nil
}

// New is [Open] on the caller's own pool, of any size, which closing the store leaves open. Beyond
// the pool's limit, a running crawl takes two connections and a worker one.
func New(ctx context.Context, pool *pgxpool.Pool, config Config) (*hiddenweb.Store, error) {
	if pool == nil {
		return nil, errors.New("postgres: the pool is nil")
	}
	b, err := newBackend(ctx, pool, config)
	if err != nil {
		return nil, err
	}
	return store.Wrap(b), nil
}

var _ store.Cluster = (*backend)(nil)

type backend struct {
	Config
	sqlread.Reader
	dialect  *sqlread.Dialect
	pool     *pgxpool.Pool
	ownsPool bool
	name     string // host, port and database, for messages
	outage   outage
	resets   atomic.Int64 // how often all connections have been dropped
}

func newBackend(ctx context.Context, pool *pgxpool.Pool, config Config) (*backend, error) {
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.Lease = cmp.Or(config.Lease, defaultLease)
	config.Patience = cmp.Or(config.Patience, defaultPatience)
	if config.Lease < leastLease || config.Patience < 0 {
		return nil, fmt.Errorf("postgres: Config.Lease must be at least %v, and Config.Patience not negative", leastLease)
	}
	server := pool.Config().ConnConfig
	b := &backend{Config: config, pool: pool, name: fmt.Sprintf("%s:%d/%s", server.Host, server.Port, server.Database)}
	b.dialect = newDialect(b)
	b.Reader = sqlread.New(rebinder{session{backend: b}}, b.dialect)
	if err := b.migrate(ctx); err != nil {
		return nil, b.explain(err)
	}
	return b, nil
}

func (b *backend) Close() error {
	if b.ownsPool {
		b.pool.Close()
	}
	return nil
}
