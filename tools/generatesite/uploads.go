package generatesite

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"net/http"
	"slices"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // for DecodeConfig

	"github.com/eveable/eveable/internal/spec"
)

const (
	// MaxUploadPixels bounds the memory that decoding one upload takes.
	MaxUploadPixels = 64_000_000
	maxPictureSide  = 1920
	jpegQuality     = 82
)

var imageExtensions = map[string]string{"image/jpeg": ".jpg", "image/png": ".png", "image/webp": ".webp", "image/gif": ".gif"}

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
		file, err := forTheWeb(upload)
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

// forTheWeb scales a photo down and turns it upright. Writing it anew also drops where it was taken.
func forTheWeb(upload spec.Upload) (File, error) {
	file := File{Name: upload.Name, MediaType: http.DetectContentType(upload.Data), Data: upload.Data}
	format, rewrite := map[string]imaging.Format{"image/jpeg": imaging.JPEG, "image/png": imaging.PNG}[file.MediaType]
	if imageExtensions[file.MediaType] == "" {
		return file, errors.New("only JPEG, PNG, WebP and GIF images can be used")
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(file.Data))
	switch {
	case err != nil:
		return file, fmt.Errorf("the image is damaged (%w)", err)
	case size.Width*size.Height > MaxUploadPixels:
		return file, fmt.Errorf("it has more than %d million pixels", MaxUploadPixels/1_000_000)
	case !rewrite:
		return file, nil
	}
	picture, err := imaging.Decode(bytes.NewReader(file.Data), imaging.AutoOrientation(true))
	if err != nil {
		return file, fmt.Errorf("the image is damaged (%w)", err)
	}
	var encoded bytes.Buffer
	picture = imaging.Fit(picture, maxPictureSide, maxPictureSide, imaging.CatmullRom)
	err = imaging.Encode(&encoded, picture, format, imaging.JPEGQuality(jpegQuality))
	file.Data = encoded.Bytes()
	return file, err
}
