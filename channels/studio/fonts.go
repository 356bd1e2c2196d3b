package studio

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"sync"

	"github.com/gorilla/mux"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/starter"
)

const maxFontBytes = 1 << 20

// fonts are the themes' typefaces, read once from the toolchain in a sandbox that has run no generated code.
type fonts struct {
	provider sandbox.Provider

	mu    sync.Mutex
	files map[string][]byte
}

func (f *fonts) serve(w http.ResponseWriter, r *http.Request) error {
	files, err := f.load(r.Context())
	if err != nil {
		return refusal.New(http.StatusServiceUnavailable, "the fonts come with the sandbox, which is not ready")
	}
	file, ok := files[mux.Vars(r)["name"]]
	if !ok {
		return refusal.New(http.StatusNotFound, "no theme has this font")
	}
	w.Header().Set("Content-Type", "font/woff2")
	w.Header().Set("Cache-Control", "private, max-age=86400")
	_, _ = w.Write(file) // the client has gone
	return nil
}

func (f *fonts) load(ctx context.Context) (map[string][]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.files != nil {
		return f.files, nil
	}
	box, err := f.provider.Create(ctx, sandbox.App)
	if err != nil {
		return nil, err
	}
	defer box.Close()
	files := map[string][]byte{}
	for _, theme := range starter.Themes() {
		for _, name := range []string{starter.FontFile(theme.HeadingFont), starter.FontFile(theme.BodyFont)} {
			path := fmt.Sprintf("%s/@fontsource-variable/%s/files/%[2]s-latin-wght-normal.woff2", sandbox.PackagesDir, name)
			if file, err := box.Read(ctx, path, maxFontBytes); err == nil {
				files[name] = file
			} else if !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	f.files = files
	return files, nil
}
