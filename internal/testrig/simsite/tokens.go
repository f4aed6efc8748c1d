package simsite

// A site with Tokens takes a search only from a form that it has just shown to the same visitor.

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"sync"
)

const sessionCookie = "session"

// tokens are a site's one-time form tokens. They only look random, so that a test's pages are the
// same in every run.
type tokens struct {
	mu     sync.Mutex
	issued int
	unused map[string]string // sessions by token
}

// issue returns a token for r's session, which it starts if need be.
func (t *tokens) issue(w http.ResponseWriter, r *http.Request) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.issued++
	sum := sha256.Sum256([]byte(strconv.Itoa(t.issued)))
	token := hex.EncodeToString(sum[:16])

	session, err := r.Cookie(sessionCookie)
	if err != nil {
		session = &http.Cookie{Name: sessionCookie, Value: hex.EncodeToString(sum[16:]), Path: "/", HttpOnly: true}
		http.SetCookie(w, session)
	}
	if t.unused == nil {
		t.unused = map[string]string{}
	}
	t.unused[token] = session.Value
	return token
}

// redeem uses up r's token, and reports whether it was good.
func (t *tokens) redeem(r *http.Request) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	token := r.Form.Get(tokenParam)
	owner, unused := t.unused[token]
	delete(t.unused, token)
	session, err := r.Cookie(sessionCookie)
	return unused && err == nil && session.Value == owner
}
