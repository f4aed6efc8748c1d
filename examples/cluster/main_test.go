//go:build unix

package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func instance(t *testing.T, database string) *service {
	t.Helper()
	pool, err := pgxpool.New(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	store, err := postgres.New(t.Context(), pool, postgres.Config{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := newService(store)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOneInstanceGetsTheRecordsAndCountsThem(t *testing.T) {
	database := testenv.Postgres(t).Database()
	asked, other := instance(t, database), instance(t, database)
	worked := make(chan error, 1)
	go func() { worked <- other.engine.WorkUntilDone(t.Context()) }()

	answer := httptest.NewRecorder()
	asked.harvest(answer, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/harvest", nil))
	if err := <-worked; err != nil {
		t.Error(err)
	}
	var exported hiddenweb.Progress
	if err := json.Unmarshal([]byte(asked.metrics().String()), &exported); err != nil {
		t.Fatal(err)
	}
	if lines := strings.Count(answer.Body.String(), "\n"); lines < 270 || exported.Records != lines || exported.SitesDone != 3 {
		t.Errorf("streamed %d records of 300, and exported %+v", lines, exported)
	}
}
