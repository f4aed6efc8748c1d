package frontier

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func link(path string) Link { return Link{URL: site + path, From: site + "/"} }

func drain(q *Queue) string {
	var paths []string
	for l, ok := q.Pop(); ok; l, ok = q.Pop() {
		paths = append(paths, strings.TrimPrefix(l.URL, site))
	}
	return strings.Join(paths, " ")
}

func TestQueue(t *testing.T) {
	tests := []struct{ name, push, want string }{
		{"equals keep their order", "/c /a /b", "/c /a /b"},
		{"repeats", "/a /a#x /b?x=1&y=2 /b?y=2&x=1", "/a /b?x=1&y=2"},
		{"noise after the clean URL", "/a /a?utm_source=x /a?sort=name", "/a"},
		{"the clean URL after noise", "/a?sort=name /a?sort=date /a", "/a /a?sort=name"},
		{"files and acts", "/a.PDF /logout /wiki/File:A.png", "/wiki/File:A.png"},
		{"directories take turns", "/a/1 /a/2 /a/3 /b/1 /b/2 /c/1", "/a/1 /b/1 /c/1 /a/2 /b/2 /a/3"},
		{"search first, small print last", "/privacy /x /catalog /suche", "/suche /catalog /x /privacy"},
	}
	for _, tt := range tests {
		q := NewQueue(nil)
		for path := range strings.FieldsSeq(tt.push) {
			q.Push(link(path))
		}
		if got := drain(q); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestSeedsAndFramesGoFirst(t *testing.T) {
	q := NewQueue(nil)
	q.Push(link("/search"))
	q.Push(Link{URL: site + "/seed.txt"})
	q.Push(Link{URL: site + "/frame", From: site, Source: InFrame})
	if got, want := drain(q), "/seed.txt /frame /search"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSkip(t *testing.T) {
	q := NewQueue(nil)
	q.Push(link("/a"))
	q.Push(link("/b"))
	got := fmt.Sprint(q.Skip(site+"/a"), q.Skip(site+"/a#x"), q.Skip(site+"/c"), q.Push(link("/c")), q.Len(), " "+drain(q))
	if want := "true false true false 1 /b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// fickle likes one URL at a time.
type fickle struct {
	liked    string
	revision uint64
}

func (f *fickle) Revision() uint64 { return f.revision }

func (f *fickle) Rank(l Link) float64 {
	if l.URL == f.liked {
		return 1
	}
	return 0
}

func TestQueueFollowsALearner(t *testing.T) {
	ranker := &fickle{}
	q := NewQueue(ranker)
	q.Push(link("/a"))
	q.Push(link("/b"))
	*ranker = fickle{site + "/b", 1}
	if got := drain(q); got != "/b /a" {
		t.Errorf("got %q", got)
	}
}

func TestOrderIsDeterministic(t *testing.T) {
	links := func(page string) (links []string) {
		for i := range 20 {
			n := len(page)*31 + int(page[len(page)-1])*i
			links = append(links, fmt.Sprintf("/%c/%d?%c=%d", 'a'+n%26, n, 'a'+i%3, i))
		}
		return links
	}
	if a, b := explore("/", links, 500), explore("/", links, 500); len(a) != 500 || !slices.Equal(a, b) {
		t.Errorf("two runs differ:\n%v\n%v", a, b)
	}
}

// BenchmarkQueue times a push and a pop on a full queue, and reports the memory that it holds.
func BenchmarkQueue(b *testing.B) {
	item := func(i int) Link {
		n := strconv.Itoa(i)
		context := "Item number " + n + strings.Repeat(" and the text around it", 5)
		url := site + "/section-" + string(rune('a'+i%20)) + "/items/a-title-of-usual-length-" + n
		return Link{URL: url, From: site + "/list", Anchor: context[:len("Item number ")+len(n)], Context: context, Depth: i % 5}
	}
	for _, size := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			q := NewQueue(nil)
			for i := range size {
				q.Push(item(i))
			}
			runtime.GC()
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			for i := size; b.Loop(); i++ {
				q.Push(item(i))
				q.Pop()
			}
			if q.Len() != size {
				b.Fatalf("%d links are waiting, want %d", q.Len(), size)
			}
			b.ReportMetric(float64(memory.HeapInuse)/1e6, "MB")
		})
	}
}
