package eve

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/material"
	"github.com/eveable/eveable/internal/netguard"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/spec"
)

type part struct {
	Type      string `json:"type"`
	Text      string `json:"text"`
	MediaType string `json:"mediaType"`
	Data      string `json:"data"`
	Filename  string `json:"filename"`
}

var downloader = &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{DialContext: netguard.Dial, DisableKeepAlives: true}}

func readParts(ctx context.Context, parts []part) (string, []spec.Upload, error) {
	var texts []string
	var uploads []spec.Upload
	files := 0
	for _, part := range parts {
		if part.Type == "text" {
			texts = append(texts, part.Text)
			continue
		}
		if part.Type != "file" || part.MediaType == "" || part.Data == "" {
			return "", nil, badRequest(`a message part must have the type "text", or "file" with mediaType and data`)
		}
		files++
		if files > agent.MaxUploads {
			return "", nil, refusal.New(http.StatusRequestEntityTooLarge, "the message has more than %d files", agent.MaxUploads)
		}
		data, err := part.bytes(ctx)
		if err != nil {
			return "", nil, badRequest("the file %q cannot be read: %v", part.Filename, err)
		}
		kind, _, _ := strings.Cut(strings.ToLower(part.MediaType), ";")
		if !strings.HasPrefix(kind, "text/") || kind == material.CSV || kind == material.Markdown {
			uploads = append(uploads, spec.Upload{Name: part.Filename, MediaType: part.MediaType, Data: data})
			continue
		}
		// Any other text is part of what the user said.
		text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		if err != nil || !utf8.Valid(text) {
			return "", nil, refusal.New(http.StatusUnsupportedMediaType, "the file %q is not text in UTF-8; save it as that", part.Filename)
		}
		texts = append(texts, string(text))
	}
	return strings.Join(texts, "\n\n"), uploads, nil
}

func (p part) bytes(ctx context.Context) ([]byte, error) {
	encoded := p.Data
	switch header, content, _ := strings.Cut(p.Data, ","); {
	case strings.HasPrefix(p.Data, "http://"), strings.HasPrefix(p.Data, "https://"):
		return download(ctx, p.Data)
	case strings.HasPrefix(header, "data:") && strings.HasSuffix(header, ";base64"):
		encoded = content
	case strings.HasPrefix(header, "data:"):
		text, err := url.PathUnescape(content)
		return []byte(text), err
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
	return data, errs.While("decoding base64", err)
}

func download(ctx context.Context, address string) ([]byte, error) {
	get, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := downloader.Do(get)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("its address answered %s", response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, agent.MaxUploadBytes+1))
}
