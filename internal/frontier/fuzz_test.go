package frontier

import "testing"

func FuzzPush(f *testing.F) {
	f.Add("/a;jsessionid=1?f[0]=x&date=2020-01-01", "/a?f[1]=y", "Delete")
	f.Add("/(S(x))//%zz?&=&", "/?", "")
	f.Fuzz(func(t *testing.T, to, from, anchor string) {
		q := NewQueue(nil)
		l := Link{URL: site + "/" + to, From: site + "/" + from, Anchor: anchor}
		pushed := q.Push(l)
		if _, popped := q.Pop(); popped != pushed || q.Push(l) || q.Len() != 0 {
			t.Errorf("pushed %t, popped %t, and then %d waiting", pushed, popped, q.Len())
		}
	})
}
