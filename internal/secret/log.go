package secret

import (
	"context"
	"fmt"
	"log/slog"
)

// Logger returns a logger that hides the keys from another.
func (keys Keys) Logger(logger *slog.Logger) *slog.Logger {
	if len(keys) == 0 {
		return logger
	}
	return slog.New(handler{keys, logger.Handler()})
}

type handler struct {
	keys Keys
	next slog.Handler
}

func (h handler) Enabled(ctx context.Context, level slog.Level) bool {
	return h.next.Enabled(ctx, level)
}

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	hidden := slog.NewRecord(record.Time, record.Level, h.keys.Hide(record.Message), record.PC)
	for attr := range record.Attrs {
		hidden.AddAttrs(h.hide(attr))
	}
	return h.next.Handle(ctx, hidden)
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	hidden := make([]slog.Attr, len(attrs))
	for i, attr := range attrs {
		hidden[i] = h.hide(attr)
	}
	return handler{h.keys, h.next.WithAttrs(hidden)}
}

func (h handler) WithGroup(name string) slog.Handler { return handler{h.keys, h.next.WithGroup(name)} }

// hide turns a value into text only if that has a key in it.
func (h handler) hide(attr slog.Attr) slog.Attr {
	text := fmt.Sprint(attr.Value.Resolve())
	if hidden := h.keys.Hide(text); hidden != text {
		return slog.String(attr.Key, hidden)
	}
	return attr
}
