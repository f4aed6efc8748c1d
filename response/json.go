package response

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The usual keys of JSON answers, likeliest first, in lower case and without "_" or "-".
var (
	listKeys  = strings.Fields(`results hits items records docs rows data`)
	totalKeys = strings.Fields(`total totalcount totalresults totalhits totalitems numfound nbhits total.value count`)
	errorKeys = strings.Fields(`error.message error`)
	urlKeys   = strings.Fields(`url link href permalink`)
	idKeys    = strings.Fields(`id uuid key objectid`)
	titleKeys = strings.Fields(`title name headline label word`)
)

// object is a JSON object's scalars by dotted path.
type object map[string]string

// jsonBody is the body if it begins as a JSON object or array, or else nil.
func (x *Exchange) jsonBody() []byte {
	if body := bytes.TrimLeft(x.Body, "\ufeff \t\r\n"); len(body) > 0 && (body[0] == '{' || body[0] == '[') {
		return body
	}
	return nil
}

// readJSON reads an answer if it is a JSON object or array.
func (x *Exchange) readJSON(rules rules) (Judgement, bool) {
	body := x.jsonBody()
	if body == nil {
		return Judgement{}, false
	}
	if tooManyValues(body) {
		return unreadable(fmt.Errorf("%w: over the limit of %d JSON values", dom.ErrTooLarge, dom.MaxParts)), true
	}
	var root any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if decoder.Decode(&root) != nil {
		return Judgement{}, false
	}
	if x.Status >= http.StatusBadRequest {
		return byStatus(x.Status), true
	}
	envelope := object{}
	envelope.add("", root, false)
	rows, _ := mainArray(root, "")
	var records []Record
	for _, row := range rows {
		r := x.jsonRecord(row)
		rules.filter(&r, nil, nil)
		records = append(records, r)
	}
	if len(records) == 0 {
		if message := envelope.find(errorKeys, true); message != "" && message != "false" {
			return Judgement{Verdict: Error, Reason: message}, true
		}
		return Judgement{Verdict: Empty, Reason: "the answer lists no records"}, true
	}
	total, _ := strconv.Atoi(envelope.find(totalKeys, true)) // 0 if it states none
	next := paging.JSON{
		URL: x.URL, Method: x.Request.Method, Shown: len(rows), Total: total,
		Find: func(keys ...string) string { return envelope.find(keys, true) },
	}.Next()
	out := Judgement{Verdict: Results, Records: x.identified(records, rules.key), Total: max(total, 0), Next: next}
	out.Rows = len(rows)
	return out, true
}

// tooManyValues counts an object or array several times, for the memory that it takes.
func tooManyValues(body []byte) bool {
	const perContainer = 4
	values, quoted := 0, false
	for i := 0; i < len(body) && values <= dom.MaxParts; i++ {
		switch c := body[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ',':
			values++
		case c == '{', c == '[':
			values += perContainer
		}
	}
	return values > dom.MaxParts
}

// mainArray is the longest array of objects. One under a usual key wins even when it is empty, so
// that facets are not taken for records.
func mainArray(value any, key string) (rows []any, score int) {
	switch v := value.(type) {
	case []any:
		for _, row := range v {
			if _, ok := row.(map[string]any); ok {
				rows = append(rows, row)
			}
		}
		if score = len(rows); slices.Contains(listKeys, strings.ToLower(key)) {
			score += 1 << 30
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if r, s := mainArray(v[name], name); s > score {
				rows, score = r, s
			}
		}
	}
	return rows, score
}

// add flattens a value into the object. whole is false if a part of it lay deeper than maxPath.
func (o object) add(path string, value any, arrays bool) (whole bool) {
	whole = true
	switch v := value.(type) {
	case nil:
	case map[string]any:
		if len(path) >= maxPath {
			return len(v) == 0
		}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			whole = o.add(strings.TrimPrefix(path+"."+name, "."), v[name], arrays) && whole
		}
	case []any:
		values := map[string][]string{}
		for i := 0; arrays && i < len(v); i++ {
			element := object{}
			whole = element.add(path, v[i], arrays) && whole
			for name, text := range element {
				values[name] = append(values[name], text)
			}
		}
		for name, texts := range values {
			o[name] = strings.Join(texts, ", ")
		}
	default:
		o[path] = fmt.Sprint(v)
	}
	return whole
}

// find is the value of the first of the keys that the object has, at any depth if nested is set.
func (o object) find(keys []string, nested bool) string {
	paths := slices.Sorted(maps.Keys(o))
	for _, key := range keys {
		for _, path := range paths {
			plain := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(path, "_", ""), "-", ""))
			if (plain == key || nested && strings.HasSuffix(plain, "."+key)) && o[path] != "" {
				return o[path]
			}
		}
	}
	return ""
}

func (x *Exchange) jsonRecord(row any) Record {
	fields := object{}
	if !fields.add("", row, true) {
		x.leaveOut(maxPathNote)
	}
	var values []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !rankNames[strings.ToLower(strings.TrimLeft(name, "_"))] {
			values = append(values, fields[name])
		}
	}
	r := Record{Title: cmp.Or(fields.find(titleKeys, false), fields.find(titleKeys, true)), Text: strings.Join(values, " "), Fields: fields}
	if link := fields.find(urlKeys, false); link != "" {
		r.URL, _ = weburl.Resolve(x.URL, link) // a record need not have one
	}
	if key := fields.find(idKeys, false); key != "" && r.URL == "" {
		r.ID = x.unlinkedID(weburl.Split(x.URL).Path + "\x00" + key)
	} else if r.URL == "" {
		r.ID = x.unlinkedID(r.Text)
	}
	return r
}
