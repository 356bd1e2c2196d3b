package onpage

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/slug"
	"github.com/eveable/eveable/internal/spec"
)

const maxStemBytes = 40

// uploadOf names a picture after its content too, so that it never takes the place of another with the same name.
func uploadOf(picture Picture, trying bool) (*spec.Upload, error) {
	sum := sha256.Sum256(picture.Data)
	stem := cmp.Or(slug.Of(strings.TrimSuffix(picture.Name, path.Ext(picture.Name)), maxStemBytes), "picture")
	upload := &spec.Upload{Name: fmt.Sprintf("%s-%x", stem, sum[:4]), Data: picture.Data}
	if trying && len(picture.Data) == 0 {
		return upload, nil
	}
	ready, err := photo.ForTheWeb(*upload)
	if err != nil {
		return nil, refuse("%s cannot be used: %v.", quoted(cmp.Or(picture.Name, "The picture")), err)
	}
	upload.Name, upload.MediaType = upload.Name+photo.Extensions[ready.MediaType], ready.MediaType
	return upload, nil
}
