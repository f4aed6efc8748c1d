package probe_test

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestMain(m *testing.M) {
	testenv.CollectLessOften()
	m.Run()
}
