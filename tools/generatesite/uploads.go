package generatesite

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/spec"
)

// File is an uploaded image, ready for the web.
type File struct {
	Name      string `json:"name"`
	MediaType string `json:"mediaType"`
	Data      []byte `json:"data"`
}

// Uploads lists every image that has been uploaded so far, whether or not the site shows it.
func (a Assets) Uploads() []spec.Upload {
	uploads := make([]spec.Upload, len(a.Files))
	for i, file := range a.Files {
		uploads[i] = spec.Upload(file)
	}
	return uploads
}

func (a Assets) file(name string) *File {
	if i := slices.IndexFunc(a.Files, func(file File) bool { return file.Name == name }); i >= 0 && name != "" {
		return &a.Files[i]
	}
	return nil
}

// addUploads takes in the images among uploads, each replacing an earlier one of its name.
func (a *Assets) addUploads(site spec.Site, uploads []spec.Upload) (notes []string) {
	shown := site.UploadNames()
	for _, upload := range uploads {
		earlier := a.file(upload.Name)
		if earlier != nil && bytes.Equal(earlier.Data, upload.Data) {
			continue
		}
		ready, err := photo.ForTheWeb(upload)
		file := File(ready)
		switch {
		case err != nil:
			notes = append(notes, fmt.Sprintf("%q is not on the page: %v.", upload.Name, err))
			continue
		case earlier != nil:
			*earlier = file
		default:
			a.Files = append(a.Files, file)
		}
		if !slices.Contains(shown, upload.Name) {
			notes = append(notes, fmt.Sprintf("%q is kept, but is not on the page.", upload.Name))
		}
	}
	return notes
}
