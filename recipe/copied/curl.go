package copied

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/recipe"
)

const maxCurlBytes = 256 << 10

var (
	// curlStart matches up to the command's name, past any comments and a prompt.
	curlStart = regexp.MustCompile(`^(?:\s*#.*\n)*\s*(?:[$>] +)?(curl(?:\.exe)?)\s`)
	lineEnds  = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// paddedBreak is a continued line to which an editor has added spaces.
	paddedBreak = regexp.MustCompile(`( [\\^])[ \t]+\n`)
)

// Curl makes a recipe of a curl line of at most 256 KiB, as browsers copy it for a POSIX shell or for Windows' cmd.
func Curl(in io.Reader) (_ *recipe.Recipe, notes []string, _ error) {
	data, err := readText(in, maxCurlBytes, "a curl line")
	if err != nil {
		return nil, nil, err
	}
	line := paddedBreak.ReplaceAllString(lineEnds.Replace(string(data)), "$1\n")
	start := curlStart.FindStringSubmatchIndex(line)
	if start == nil {
		return nil, nil, errors.New(`it is not a curl line: choose "Copy as cURL" in the browser's developer tools`)
	}
	words, err := splitWords(line[start[2]:])
	if err != nil {
		return nil, nil, err
	}
	r, err := readOptions(words[1:])
	if err != nil {
		return nil, nil, err
	}
	d, err := draftOf(r, untraced)
	if err != nil {
		return nil, nil, err
	}
	return d.recipe, d.notes, nil
}

var (
	shortOptions = map[byte]string{
		'X': "request", 'H': "header", 'd': "data", 'b': "cookie", 'e': "referer", 'u': "user", 'G': "get", 'I': "head", 'F': "form", 'T': "upload-file",
		'A': "user-agent", 'o': "output", 'm': "max-time", 'x': "proxy", 'c': "cookie-jar", 'w': "write-out",
		's': "silent", 'S': "show-error", 'L': "location", 'k': "insecure", 'g': "globoff", 'i': "include", 'v': "verbose", 'f': "fail",
	}
	// idleSwitches and idleOptions, which take a value, say nothing of what is asked.
	idleSwitches = strings.Fields(`compressed silent show-error location insecure globoff include verbose fail
		http1.0 http1.1 http2 http3 path-as-is no-progress-meter basic`)
	idleOptions = strings.Fields("user-agent output max-time connect-timeout retry proxy cookie-jar write-out")
	// headerOptions are those whose value is a header's.
	headerOptions = map[string]string{"cookie": "Cookie", "referer": "Referer", "user": "Authorization", "oauth2-bearer": "Authorization"}
)

// options are what a curl line has said so far.
type options struct {
	request
	data    []string
	inQuery bool // the data goes in the address
}

func readOptions(words []string) (request, error) {
	o := options{request: request{header: http.Header{}}}
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		name, value, hasValue := "url", word, true
		if long, ok := strings.CutPrefix(word, "--"); ok {
			name, value, hasValue = strings.Cut(long, "=")
		} else if len(word) > 1 && word[0] == '-' {
			name, value, hasValue = cmp.Or(shortOptions[word[1]], word[1:2]), word[2:], len(word) > 2
			if hasValue && isSwitch(name) { // as in "-sSL"
				words = append([]string{"-" + value}, words...)
			}
		}
		if !hasValue && !isSwitch(name) && len(words) > 0 {
			value, words = words[0], words[1:]
		}
		if err := o.set(name, value); err != nil {
			return request{}, err
		}
	}
	return o.finish()
}

func isSwitch(name string) bool {
	return name == "get" || name == "head" || slices.Contains(idleSwitches, name)
}

func (o *options) set(name, value string) error {
	switch name {
	case "url":
		if o.url != "" {
			return errors.New("it has more than one address or command: copy one request alone, with its quotes")
		}
		o.url = value
	case "request":
		o.method = strings.ToUpper(value)
	case "head":
		o.method = http.MethodHead
	case "upload-file":
		o.method = http.MethodPut
	case "get":
		o.inQuery = true
	case "header":
		if field, text, ok := strings.Cut(value, ":"); ok && field != "" {
			o.header.Add(strings.TrimSpace(field), strings.TrimSpace(text))
		} else if strings.HasPrefix(value, "@") {
			return errFile
		}
	case "data", "data-raw", "data-binary", "data-ascii", "data-urlencode", "json":
		return o.addData(name, value)
	case "form", "form-string":
		return errors.New("its body is multipart, and only JSON and form-encoded ones can be read")
	default:
		if field, ok := headerOptions[name]; ok {
			o.header.Add(field, value)
		} else if !isSwitch(name) && !slices.Contains(idleOptions, name) {
			return fmt.Errorf("curl's option %.30q is not understood: take it out", name)
		}
	}
	return nil
}

var errFile = errors.New("it takes a part of the request from a file, and no other file is read: put the text in the line")

func (o *options) addData(option, value string) error {
	switch name, text, hasName := strings.Cut(value, "="); {
	case option == "data-raw":
	case strings.HasPrefix(value, "@"), option == "data-urlencode" && strings.Contains(name, "@"):
		return errFile
	case option == "data-urlencode" && hasName:
		value = strings.TrimPrefix(name+"="+url.QueryEscape(text), "=")
	case option == "data-urlencode":
		value = url.QueryEscape(value)
	}
	o.data = append(o.data, value)
	return nil
}

func (o *options) finish() (request, error) {
	if o.url == "" {
		return request{}, errors.New("it has no address")
	}
	switch data := strings.Join(o.data, "&"); {
	case o.data == nil:
	case o.inQuery && strings.Contains(o.url, "?"):
		o.url += "&" + data
	case o.inQuery:
		o.url += "?" + data
	default:
		o.method, o.body = cmp.Or(o.method, http.MethodPost), data
	}
	o.method = cmp.Or(o.method, http.MethodGet)
	return o.request, nil
}
