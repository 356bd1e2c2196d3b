package client

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/material"
	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/spec"
)

// Archive is an exported app.
type Archive struct {
	// Name is the file name that the service suggests.
	Name string
	Zip  []byte
}

// Export downloads a version. 0 is the one in the preview.
func (c *Client) Export(ctx context.Context, id string, version int) (Archive, error) {
	response, err := c.open(ctx, http.MethodGet, fmt.Sprintf("%s/export?version=%d", sessionPath(id), version), nil)
	if err != nil {
		return Archive{}, err
	}
	defer response.Body.Close()
	_, disposition, err := mime.ParseMediaType(response.Header.Get("Content-Disposition"))
	if err != nil {
		return Archive{}, fmt.Errorf("the export has no file name: %w", err)
	}
	data, err := io.ReadAll(response.Body)
	return Archive{Name: strings.TrimSuffix(filepath.Base(disposition["filename"]), ".zip") + ".zip", Zip: data}, err
}

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// CheckDestination refuses a path where Save would meet something that is already there.
func CheckDestination(path string) error {
	found, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	} else if isZip(path) || !found.IsDir() {
		return fmt.Errorf("%s already exists; name a new file, or a new or empty folder", path)
	}
	entries, err := os.ReadDir(path)
	if len(entries) > 0 {
		return fmt.Errorf("the folder %s is not empty; name a new or empty one", path)
	}
	return err
}

// Save writes a zip if the path ends in .zip, and otherwise a folder. It replaces nothing.
func (a Archive) Save(path string) error {
	if err := CheckDestination(path); err != nil {
		return err
	}
	if !isZip(path) {
		files, err := zip.NewReader(bytes.NewReader(a.Zip), int64(len(a.Zip)))
		if err != nil {
			return errs.While("opening the export", err)
		}
		return os.CopyFS(path, files)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(a.Zip)
	return errors.Join(err, file.Close())
}

// ReadImages reads files to attach to a message. What is neither a picture nor a document never leaves this machine.
func ReadImages(paths ...string) (uploads []api.Upload, err error) {
	if len(paths) > agent.MaxUploads {
		return nil, fmt.Errorf("a message takes at most %d files", agent.MaxUploads)
	}
	for _, path := range paths {
		switch found, err := os.Stat(path); {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("there is no file %s", path)
		case err != nil:
			return nil, err
		case !found.Mode().IsRegular():
			return nil, fmt.Errorf("%s is not a file", path)
		case found.Size() > agent.MaxUploadBytes:
			return nil, fmt.Errorf("%s is larger than %d MiB", path, agent.MaxUploadBytes>>20)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		} else if _, err := material.KindOf(spec.Upload{Name: path, Data: data}); err != nil && photo.TypeOf(data) == "" {
			return nil, errors.New(err.Error()) // It is no refusal of the service's.
		}
		uploads = append(uploads, api.Upload{Name: filepath.Base(path), Data: data})
	}
	return uploads, nil
}
