package documents

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// digest stands for an address or a text, which may be long or hold a secret.
type digest [16]byte

func digestOf(text string) digest {
	sum := sha256.Sum256([]byte(text))
	return digest(sum[:len(digest{})])
}

func (d digest) String() string { return hex.EncodeToString(d[:]) }

// entry is the latest file that an address has given.
type entry struct {
	File response.File
	Run  int // in which the site last sent it, or said that it had not changed

	ServedAt     string // the digest of the address at the end of the redirects, which the next two are about
	ETag         string `json:",omitempty"`
	LastModified string `json:",omitempty"`
}

// Keeper keeps values by name from one run to the next, as a stored job does.
type Keeper interface {
	Learned(ctx context.Context, name string) ([]byte, error)
	KeepLearned(ctx context.Context, name string, json []byte) error
}

// Ledger knows a job's documents by their addresses. An entry is kept as soon as its file is, apart from
// any record. So a resumed crawl fetches none again, and a run need not meet every record to hand
// the entries on. It is safe for concurrent use.
type Ledger struct {
	keeper Keeper
	busy   sync.Map // by digest, a channel that is closed when the address's download ends
}

// NewLedger returns a ledger that lasts as long as the keeper's values do, or is in memory if that is nil.
func NewLedger(keeper Keeper) *Ledger {
	if keeper == nil {
		keeper = &inMemory{}
	}
	return &Ledger{keeper: keeper}
}

func entryName(key digest) string { return "file " + key.String() }

// open returns an address's entry, or nil. Until end is called, it makes others wait who open the same.
func (l *Ledger) open(ctx context.Context, key digest) (found *entry, end func(), err error) {
	ended := make(chan struct{})
	for {
		other, isBusy := l.busy.LoadOrStore(key, ended)
		if !isBusy {
			break
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
	end = func() {
		l.busy.Delete(key)
		close(ended)
	}
	text, err := l.keeper.Learned(ctx, entryName(key))
	if err == nil && text != nil {
		err = json.Unmarshal(text, &found)
	}
	if err != nil {
		end()
		return nil, nil, fmt.Errorf("look up a document in the store: %w", err)
	}
	return found, end, nil
}

func (l *Ledger) keep(ctx context.Context, key digest, e *entry) error {
	text, _ := json.Marshal(e) // plain data always encodes
	return l.keeper.KeepLearned(ctx, entryName(key), text)
}

type inMemory struct{ values sync.Map }

func (m *inMemory) Learned(_ context.Context, name string) ([]byte, error) {
	value, _ := m.values.Load(name)
	text, _ := value.([]byte)
	return text, nil
}

func (m *inMemory) KeepLearned(_ context.Context, name string, json []byte) error {
	m.values.Store(name, json)
	return nil
}
