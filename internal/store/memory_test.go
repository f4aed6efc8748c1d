package store_test

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/storetest"
)

func TestInMemory(t *testing.T) {
	storetest.TestJob(t, func(_ *testing.T, spec store.Spec) store.Job { return store.InMemory(spec) })
}
