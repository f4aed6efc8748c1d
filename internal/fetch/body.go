package fetch

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

const (
	sniffBytes   = 512     // what http.DetectContentType looks at
	drainBytes   = 8 << 10 // an unwanted body up to this size is read, to keep its connection
	trustedBytes = 1 << 20 // room is made at once for a body that is declared to be no larger
)

var errCoding = errors.New("the body is in a Content-Encoding that was not asked for")

// readBody gives an answer its header and its unpacked body. The body stays nil if the hop has no use
// for it, or if its download takes it.
func (c *Client) readBody(ctx context.Context, resp *http.Response, h hop, limit *timeLimit, answer *Response) error {
	answer.Header = resp.Header
	if !h.NoRedirect && isRedirect(resp.StatusCode, resp.Header) || h.robotsFile && !successful(resp.StatusCode) {
		if 0 < resp.ContentLength && resp.ContentLength <= drainBytes {
			_, _ = io.CopyN(io.Discard, resp.Body, drainBytes)
		}
		return nil
	}
	source, err := unpacked(resp)
	if err != nil {
		return err
	}
	answer.Header = resp.Header // unpacking has replaced it
	start, err := io.ReadAll(io.LimitReader(source, sniffBytes))
	if err != nil {
		source = failingReader{err}
	}
	source = io.MultiReader(bytes.NewReader(start), source)
	if d := h.Download; d != nil && resp.StatusCode == http.StatusOK {
		head := *answer
		head.Body = start
		if answer.Streamed = d.Wants(&head); answer.Streamed {
			return d.stream(ctx, &head, source, statedLength(resp), limit)
		}
	}
	if err != nil || h.Binary || !plainlyBinary(resp.Header.Get("Content-Type"), start) {
		answer.Body, err = c.readPage(resp, h, source)
	}
	return err
}

// failingReader repeats the error of an earlier read.
type failingReader struct{ err error }

func (f failingReader) Read([]byte) (int, error) { return 0, f.err }

// readPage reads a body into memory, within the hop's limit.
func (c *Client) readPage(resp *http.Response, h hop, source io.Reader) ([]byte, error) {
	limit, whole := cmp.Or(h.FirstBytes, c.opts.MaxBytes), h.FirstBytes == 0
	if resp.ContentLength > limit && whole && h.Method != http.MethodHead {
		return nil, tooLarge(limit)
	}
	body, err := readAll(io.LimitReader(source, max(limit, limit+1)), min(expectedSize(resp, h), limit))
	if err != nil {
		return nil, cutShort(int64(len(body)), err)
	}
	if int64(len(body)) > limit && whole {
		return nil, tooLarge(limit)
	}
	return body, nil
}

// statedLength is the length that a response declares for its unpacked body, or 0. Unpacking drops the header.
func statedLength(resp *http.Response) int64 {
	if resp.Header.Get("Content-Length") == "" {
		return 0
	}
	return resp.ContentLength
}

// expectedSize is the size that a response declares for its body, or 0 if that is not to be relied on.
func expectedSize(resp *http.Response, h hop) int64 {
	if h.Method == http.MethodHead || resp.ContentLength > trustedBytes {
		return 0
	}
	return statedLength(resp)
}

// readAll is [io.ReadAll], without its copying if the size is as expected.
func readAll(r io.Reader, expected int64) ([]byte, error) {
	if expected <= 0 {
		return io.ReadAll(r)
	}
	body := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err := body.ReadFrom(r)
	return body.Bytes(), err
}

func cutShort(read int64, cause error) error {
	return fmt.Errorf("the body was cut short after %d bytes: %w", read, cause)
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: over the limit of %d bytes", ErrTooLarge, limit)
}

// unpacked undoes the content coding. Like browsers, it passes over a name that is no coding at all.
func unpacked(resp *http.Response) (io.Reader, error) {
	switch coding := strings.ToLower(strings.TrimSpace(resp.Header.Get("Content-Encoding"))); coding {
	case "br", "compress", "deflate", "zstd":
		return nil, fmt.Errorf("%w: %s", errCoding, coding)
	case "gzip", "x-gzip":
		resp.Header = resp.Header.Clone()
		resp.Header.Del("Content-Encoding")
		resp.Header.Del("Content-Length")
		packed := bufio.NewReader(resp.Body)
		body, err := gzip.NewReader(packed)
		if errors.Is(err, io.EOF) {
			return http.NoBody, nil
		}
		if err != nil {
			return nil, fmt.Errorf("the body was cut short or is not gzip: %w", err)
		}
		return &gzipMembers{member: body, packed: packed}, nil
	}
	return resp.Body, nil
}

// gzipMembers reads every member, and like browsers ignores what follows them, such as a cache's comment.
type gzipMembers struct {
	member *gzip.Reader
	packed *bufio.Reader
	ended  bool
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	if g.ended {
		return 0, io.EOF
	}
	g.member.Multistream(false)
	n, err := g.member.Read(p)
	if errors.Is(err, io.EOF) {
		g.ended, err = g.member.Reset(g.packed) != nil, nil
	}
	return n, err
}

// plainlyBinary needs the header and the first bytes to agree, as either alone can be wrong.
func plainlyBinary(contentType string, start []byte) bool {
	contentType = strings.ToLower(contentType)
	textual := slices.ContainsFunc([]string{"text/", "html", "/xml", "+xml", "json", "javascript"},
		func(mark string) bool { return strings.Contains(contentType, mark) })
	return !textual && !strings.HasPrefix(http.DetectContentType(start), "text/")
}

func successful(status int) bool { return status/100 == 2 }
