package browser

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
)

//go:embed page/*.js
var pageFiles embed.FS

// pageScript runs in every document before the page's own scripts. Its files share one scope, and
// add what Go may call to api.
func pageScript() string {
	var script strings.Builder
	script.WriteString("(() => {'use strict'; const api = {};\n")
	names, _ := fs.Glob(pageFiles, "page/*.js")
	for _, name := range names {
		source, _ := pageFiles.ReadFile(name)
		script.Write(source)
	}
	script.WriteString("Object.defineProperty(window, '__hiddenweb', {value: Object.freeze(api)});})()")
	return script.String()
}

// call runs a function of the page script. Its arguments and result travel as JSON.
func call[T any](ctx context.Context, w *window, function string, args ...any) (result T, err error) {
	list, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return result, err
	}
	reply, err := cdp.Call(ctx, w.target, runtime.Evaluate, runtime.EvaluateParams{
		Expression:   fmt.Sprintf("__hiddenweb.%s(...%s)", function, list),
		AwaitPromise: new(true), ReturnByValue: new(true),
	})
	if err != nil {
		return result, err
	}
	if thrown := reply.ExceptionDetails; thrown != nil {
		message := thrown.Text
		if thrown.Exception != nil {
			message, _, _ = strings.Cut(thrown.Exception.Description, "\n")
		}
		return result, errors.New(strings.TrimPrefix(message, "Error: "))
	}
	if len(reply.Result.Value) > 0 {
		err = json.Unmarshal(reply.Result.Value, &result)
	}
	return result, err
}
