package webgen

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
)

const recordsPerSite = 12

// searchForm is a form that finds a topic's records.
type searchForm struct {
	action, html string
	fields       []field
}

type field struct {
	attribute
	label, name string
	menu        bool
}

// fields asks for two to four of a topic's own attributes, and some that other topics have too.
func (b *builder) fields(t *topic) []field {
	own := shuffled(b.r, t.own)[:pick(b.r, []int{2, 3, 3, 3, 4, 4})]
	general := shuffled(b.r, t.general)[:b.r.IntN(len(t.general)+1)]
	cryptic := chance(b.r, 0.3)
	var fields []field
	for i, a := range slices.Concat(own, general) {
		f := field{attribute: a, label: pick(b.r, a.listed), menu: chance(b.r, 0.6)}
		if chance(b.r, 0.15) {
			f.label = pick(b.r, a.unlisted)
		}
		f.name = strings.ReplaceAll(slug(f.label), "-", "_")
		if cryptic {
			f.name = numbered("f", i+1)
		}
		fields = append(fields, f)
	}
	return fields
}

func (b *builder) searchForm(t *topic, action string) *searchForm {
	fields := b.fields(t)
	return &searchForm{action: action, fields: fields, html: b.formHTML("get", action, fields, "", pick(b.r, searches))}
}

// layouts are ways to set a label (1) beside the control (3) that has a name (2).
var layouts = []struct{ open, row, close string }{
	{"", `<p><label for="%[2]s">%[1]s</label> %[3]s</p>`, ""},
	{"", `<label>%[1]s: %[3]s</label>`, ""},
	{"<table>", `<tr><td>%[1]s</td><td>%[3]s</td></tr>`, "</table>"},
	{"", `<div><span>%[1]s</span><br>%[3]s</div>`, ""},
}

func (b *builder) formHTML(method, action string, fields []field, more, button string) string {
	layout := pick(b.r, layouts)
	var rows strings.Builder
	for _, f := range fields {
		control := fmt.Sprintf(`<input id="%s" name="%[1]s">`, f.name)
		if f.menu {
			control = fmt.Sprintf(`<select id="%s" name="%[1]s"><option value="">Any<option>%s</select>`,
				f.name, strings.Join(f.values, "<option>"))
		}
		fmt.Fprintf(&rows, layout.row, f.label, f.name, control)
	}
	return fmt.Sprintf(`<form method="%s" action="%s">%s%s<button>%s</button></form>`,
		method, action, layout.open+rows.String()+layout.close, more, button)
}

const (
	siteSearchPath = "/sitesearch"
	siteSearchBox  = `<form action="` + siteSearchPath + `"><input name="q" placeholder="Search this site"><button>Search</button></form>`
	newsletterBox  = `<form method="post" action="/subscribe"><label>Get our news <input type="email" name="email"></label><button>Subscribe</button></form>`
	loginForm      = `<form method="post" action="/session"><label>User name <input name="user"></label>` +
		`<label>Password <input type="password" name="pass"></label><button>Sign in</button></form>`
	contactFields = `<label>Your name <input name="name"></label><label>Phone <input name="phone"></label>` +
		`<label>Email <input name="email"></label>`
)

// addDecoys adds forms that are no search for the topic's records.
func (b *builder) addDecoys(s *site) {
	if chance(b.r, 0.35) {
		s.furnish += siteSearchBox
	}
	if chance(b.r, 0.25) {
		s.furnish += newsletterBox
	}
	if chance(b.r, 0.4) {
		b.child(s, s.home(), pick(b.r, list("Sign in|My account|Members' area"))).form = loginForm
	}
	if chance(b.r, 0.3) {
		p := b.child(s, b.near(s), s.topic.offer)
		p.form = b.formHTML(pick(b.r, list("post|post|get")), p.path+"/send", b.fields(s.topic), contactFields,
			pick(b.r, list("Send|Get my offer|Submit|Request a call")))
	}
	if chance(b.r, 0.15) {
		p := b.child(s, b.near(s), pick(b.r, list("Find a branch|Search events|Insurance finder")))
		fields := []field{{zip, "ZIP code", "zip", false}, {year, "Year", "year", true}, {price, "Price", "price", true}}
		p.form = b.formHTML("get", p.path, fields[:1+b.r.IntN(len(fields))], "", pick(b.r, searches))
	}
}

// answer lists the site's records that match a query. They are drawn from r.
func (f *searchForm) answer(r *rand.Rand, t *topic, query url.Values) string {
	var items []string
	for id := range recordsPerSite {
		facts, matches := "", true
		for _, field := range f.fields {
			value := pick(r, field.values)
			facts += fmt.Sprintf("<dt>%s</dt><dd>%s</dd>", field.label, value)
			matches = matches && strings.Contains(strings.ToLower(value), strings.ToLower(query.Get(field.name)))
		}
		if matches {
			items = append(items, fmt.Sprintf(`<li><h3><a href="%s%d">Our %s no. %[2]d</a></h3><dl>%[4]s</dl></li>`,
				recordPath, 501+id, t.thing, facts))
		}
	}
	if items == nil {
		return nothingFound
	}
	return fmt.Sprintf("<p>%d results found</p><ul>%s</ul>", len(items), strings.Join(items, ""))
}
