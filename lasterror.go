package hiddenweb

import (
	"context"
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// lastError keeps in the store why a run failed, so that a list of jobs can tell which are broken.
type lastError struct {
	keys    secret.Keys
	refused bool // the latest call of the caller's handler failed
}

// watch returns a sink that notes the handler's failures.
func (l *lastError) watch(sink crawl.Sink) crawl.Sink {
	sink.Handle, sink.Located = noteRefusal(sink.Handle, &l.refused), noteRefusal(sink.Located, &l.refused)
	return sink
}

func noteRefusal[T any](handle func(context.Context, T) error, refused *bool) func(context.Context, T) error {
	if handle == nil {
		return nil
	}
	return func(ctx context.Context, item T) error {
		*refused = true // it stays so if the handler panics
		err := handle(ctx, item)
		*refused = err != nil
		return err
	}
}

// keep stores how a run ended. An interrupted run does not show that a broken job is mended, so it changes nothing.
func (l *lastError) keep(ctx context.Context, job store.Job, stop Stop, err error) error {
	durable, isStored := job.(store.DurableJob)
	if !isStored || stop == Interrupted {
		return nil
	}
	return durable.KeepError(context.WithoutCancel(ctx), l.message(err))
}

var addressInText = regexp.MustCompile(`\w+://[^\s"<>]+`)

// message is an error without secrets. A component of the caller's may quote an address that is not the
// job's, so every address loses its login, keys and session ID.
func (l *lastError) message(err error) string {
	const maxBytes = 2000
	switch {
	case err == nil:
		return ""
	case l.refused: // its words are about the caller's own systems, whose secrets the engine cannot know
		return "the handler failed"
	}
	text, _, _ := strings.Cut(l.keys.Hide(err.Error()), "\n\n") // a panic's stack follows an empty line
	text = addressInText.ReplaceAllStringFunc(text, func(address string) string {
		return secret.In(address).Hide(weburl.Redact(address))
	})
	text = weburl.WithoutSessions(text, func(string) string { return "" })
	if len(text) > maxBytes {
		text = text[:maxBytes] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
