package recordpages

import "testing"

func TestWhichAddressesAreTheSameRecords(t *testing.T) {
	const site = "http://amt.test"
	for _, c := range []struct {
		home, other, link string
		want              bool
	}{
		{"/a?key=12&tab=1", "/a?key=13&tab=1", "/a?key=12&tab=2", true},
		{"/a?key=12&tab=1", "/a?key=13&tab=1", "/a?key=13&tab=2", false},
		{"/a?nr=1234&at=3", "/a?nr=1299&at=4", "/papers?nr=1234", true},
		{"/a?nr=1234&at=3", "/a?nr=1299&at=4", "/papers?at=3", false},
		{"/a?year=2024&n=17", "", "/a?year=2024", false},
		{"/a?year=2024&n=17", "", "/a?year=2024&n=18", false},
		{"/case/12/oak-v-elm", "/case/13/ash-v-yew", "/case/12/papers", true},
		{"/case/12.html", "", "/case/12/page/2", true},
		{"/case/2024/17", "", "/case/2024/18", false},
		{"/people/brandt", "/people/kolb", "/people/brandt/offices", true},
		{"/people/brandt", "", "/people/kolb", false},
		{"/people/brandt", "", "/people", false},
		{"/case/12", "", ".example/case/12/papers", false},
	} {
		if got := keyOf(site+c.home, []string{site + c.other}).isIn(site + c.link); got != c.want {
			t.Errorf("from %s, %s is the same record's: %t, want %t", c.home, c.link, got, c.want)
		}
	}
}
