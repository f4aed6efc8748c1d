package fetch

import (
	"io"
	"net/http"
	"strings"
)

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// reply is an answer in a script, with its headers as name and value in turn.
type reply struct {
	status int
	body   string
	header []string
	err    error
}

func redirect(status int, to string, header ...string) reply {
	return reply{status: status, header: append(header, "Location", to)}
}

// script answers each URL with its replies in turn, the last for ever, and any other with a 404.
type script struct {
	replies map[string][]reply
	sent    []*http.Request
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	next := reply{status: http.StatusNotFound}
	if replies := s.replies[r.URL.String()]; len(replies) > 0 {
		next = replies[min(s.count(r.URL.String()), len(replies)-1)]
	}
	s.sent = append(s.sent, r)
	if next.err != nil {
		return nil, next.err
	}
	resp := &http.Response{StatusCode: next.status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(next.body))}
	for i := 0; i < len(next.header); i += 2 {
		resp.Header.Add(next.header[i], next.header[i+1])
	}
	return resp, nil
}

func (s *script) count(url string) (n int) {
	for _, r := range s.sent {
		if r.URL.String() == url {
			n++
		}
	}
	return n
}

func (s *script) last() *http.Request { return s.sent[len(s.sent)-1] }
