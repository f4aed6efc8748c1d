package paging

import "testing"

func TestFrame(t *testing.T) {
	for markup, want := range map[string]string{
		`<iframe src="/ad?slot=1"></iframe><iframe src="/inner?w=oak"></iframe>`:       "/inner?w=oak",
		`<iframe title="Suchergebnis" src="/inner"></iframe>`:                          "/inner",
		`<frameset><frame name=menu src=/menu><frame name=main src=/inner></frameset>`: "/inner",
		`<iframe src="/weather"></iframe>`:                                             "",
		`<iframe src="http://other.test/results?q=oak"></iframe>`:                      "",
		`<iframe width=0 src="/count?q=oak"></iframe>`:                                 "",
		`<iframe src="/cart/add?q=oak"></iframe>`:                                      "",
	} {
		if got, _ := Frame(outlineOf(t, markup), Answer{}); describe(got) != want {
			t.Errorf("%s: got %q, want %q", markup, describe(got), want)
		}
	}
}
