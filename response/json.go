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
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The usual keys of JSON answers, likeliest first, in lower case and without "_" or "-".
var (
	listKeys  = lang.JSONList.Entries()
	totalKeys = lang.JSONTotal.Entries()
	urlKeys   = lang.JSONAddress.Entries()
	idKeys    = lang.JSONKey.Entries()
	titleKeys = lang.JSONTitle.Entries()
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
	if err := decoder.Decode(&root); err != nil {
		return x.brokenJSON(err)
	}
	if x.Status >= http.StatusBadRequest {
		return byStatus(x.Status), true
	}
	envelope := object{}
	envelope.add("", root, false)
	list := mainList(root, x.Memory.jsonListKey())
	if out, ok := (jsonAnswer{Exchange: x, root: root, envelope: envelope, list: list}).verdict(); ok {
		return out, true
	}
	if x.Memory != nil {
		x.Memory.listKey = list.key
	}
	rows := list.rows
	var records []Record
	for _, row := range rows {
		r := x.jsonRecord(row)
		rules.filter(&r, nil, nil)
		records = append(records, r)
	}
	total, _ := strconv.Atoi(envelope.find(totalKeys, true)) // 0 if it states none
	next := paging.JSON{
		URL: x.URL, Method: x.Request.Method, Shown: len(rows), Total: total,
		Find: func(keys ...string) string { return envelope.find(keys, true) },
	}.Next()
	out := Judgement{Verdict: Results, Records: x.identified(records, rules.key), Total: max(total, 0), Next: cmp.Or(paging.NextInHeader(x.URL, x.Header), next)}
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

// jsonList is an array that may hold an answer's records.
type jsonList struct {
	key    string
	rows   []any // its objects
	length int
	score  int
	// isExpected says that records would stand here: under a usual key, where the form's earlier answers
	// had them, or alone in the answer.
	isExpected bool
}

// mainList is the array of the records. knownKey is the key that it has had before, if any.
func mainList(root any, knownKey string) jsonList {
	list := longestArray(root, "", knownKey)
	switch v := root.(type) {
	case []any:
		list.isExpected = true
	case map[string]any:
		list.isExpected = list.isExpected || len(v) == 1 && v[list.key] != nil
	}
	return list
}

// longestArray is the array with the most objects. One under a usual key wins even when it is empty, so
// that facets are not taken for records.
func longestArray(value any, key, knownKey string) (list jsonList) {
	switch v := value.(type) {
	case []any:
		list = jsonList{key: key, length: len(v), isExpected: key != "" && key == knownKey}
		for _, row := range v {
			if _, ok := row.(map[string]any); ok {
				list.rows = append(list.rows, row)
			}
		}
		list.score = 1 + 2*len(list.rows)
		if slices.Contains(listKeys, strings.ToLower(key)) {
			list.score, list.isExpected = list.score+1<<30, true
		} else if list.isExpected {
			list.score++ // it wins among empty ones
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if slices.Contains(errorKeys, plainKey(name)) {
				continue
			}
			if inner := longestArray(v[name], name, knownKey); inner.score > list.score {
				list = inner
			}
		}
	}
	return list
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
			plain := plainKey(path)
			if (plain == key || nested && strings.HasSuffix(plain, "."+key)) && o[path] != "" {
				return o[path]
			}
		}
	}
	return ""
}

func plainKey(key string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "_", ""), "-", ""))
}

// text is the object's values in the order of their paths, without ranks.
func (o object) text() string {
	var values []string
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if !rankNames[strings.ToLower(strings.TrimLeft(name, "_"))] {
			values = append(values, o[name])
		}
	}
	return strings.Join(values, " ")
}

func (x *Exchange) jsonRecord(row any) Record {
	fields := object{}
	if !fields.add("", row, true) {
		x.leaveOut(maxPathNote)
	}
	r := Record{Title: cmp.Or(fields.find(titleKeys, false), fields.find(titleKeys, true)), Text: fields.text(), Fields: fields}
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
