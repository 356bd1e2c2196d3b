package supervisor

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"path"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
)

const maxListingBytes = 32 << 20

func (c *client) Write(ctx context.Context, dir string, files spec.Tree) error {
	if !path.IsAbs(dir) {
		return fmt.Errorf("cannot write under %q: it is not an absolute path", dir)
	}
	type file struct {
		Path string `json:"path"`
		Size int    `json:"size"`
	}
	index := make([]file, 0, len(files))
	contents := make(net.Buffers, 0, len(files))
	for _, name := range files.Paths() {
		if name == "." || !fs.ValidPath(name) {
			return fmt.Errorf("cannot write %q: it is not a path inside %s", name, dir)
		}
		index = append(index, file{name, len(files[name])})
		contents = append(contents, files[name])
	}
	_, err := c.call(ctx, "write", map[string]any{"dir": path.Clean(dir), "files": index}, &contents, maxErrorBytes)
	return err
}

func (c *client) Read(ctx context.Context, name string, limit int) ([]byte, error) {
	return c.call(ctx, "read", map[string]any{"path": path.Clean(name), "limit": limit}, nil, limit)
}

func (c *client) List(ctx context.Context, dir string, skip ...string) (sandbox.Listing, error) {
	answer, err := c.call(ctx, "list", map[string]any{"dir": dir, "skip": skip}, nil, maxListingBytes)
	if err != nil {
		return nil, err
	}
	var listing sandbox.Listing
	if err := json.Unmarshal(answer, &listing); err != nil {
		return nil, fmt.Errorf("the sandbox's listing of %s: %w", dir, err)
	}
	for name := range listing {
		if !fs.ValidPath(name) {
			return nil, fmt.Errorf("the sandbox's listing of %s names %.200q, which is outside it", dir, name)
		}
	}
	return listing, nil
}

func (c *client) Remove(ctx context.Context, paths ...string) error {
	_, err := c.call(ctx, "remove", paths, nil, maxErrorBytes)
	return err
}
