// Package photo makes an uploaded image fit to publish.
package photo

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"net/http"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // for image.DecodeConfig

	"github.com/eveable/eveable/internal/spec"
)

const (
	// MaxPixels bounds the memory that decoding one upload takes.
	MaxPixels = 64_000_000
	// MaxSeenBytes is the largest picture that model providers take. An app can still use one that no model has seen.
	MaxSeenBytes = 3 << 20
	maxSide      = 1920
	jpegQuality  = 82
)

// Extensions gives the file name ending of each kind of image that can be used.
var Extensions = map[string]string{"image/jpeg": ".jpg", "image/png": ".png", "image/webp": ".webp", "image/gif": ".gif"}

// ForTheWeb scales a photo down and turns it upright. Writing it anew also drops where it was taken.
func ForTheWeb(upload spec.Upload) (spec.Upload, error) {
	file := spec.Upload{Name: upload.Name, MediaType: http.DetectContentType(upload.Data), Data: upload.Data}
	format, rewrite := map[string]imaging.Format{"image/jpeg": imaging.JPEG, "image/png": imaging.PNG}[file.MediaType]
	if Extensions[file.MediaType] == "" {
		return file, errors.New("only JPEG, PNG, WebP and GIF images can be used")
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(file.Data))
	switch {
	case err != nil:
		return file, fmt.Errorf("the image is damaged (%w)", err)
	case size.Width*size.Height > MaxPixels:
		return file, fmt.Errorf("it has more than %d million pixels", MaxPixels/1_000_000)
	case !rewrite:
		return file, nil
	}
	picture, err := imaging.Decode(bytes.NewReader(file.Data), imaging.AutoOrientation(true))
	if err != nil {
		return file, fmt.Errorf("the image is damaged (%w)", err)
	}
	var encoded bytes.Buffer
	picture = imaging.Fit(picture, maxSide, maxSide, imaging.CatmullRom)
	err = imaging.Encode(&encoded, picture, format, imaging.JPEGQuality(jpegQuality))
	file.Data = encoded.Bytes()
	return file, err
}
