// Package photo makes an uploaded image fit to publish.
package photo

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"

	"github.com/disintegration/imaging"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"github.com/eveable/eveable/internal/spec"
)

const (
	// MaxPixels takes in a phone's 200-megapixel photo.
	MaxPixels = 210_000_000
	// MaxSeenBytes is the largest picture that model providers take. An app can still use one that no model has seen.
	MaxSeenBytes = 3 << 20
	// maxMemoryBytes is for all the pictures that are being decoded at one time.
	maxMemoryBytes = 768 << 20
	maxSide        = 1920
	jpegQuality    = 82
	keptPictures   = 10
)

// Extensions gives the file name ending of each kind of image that can be used.
var Extensions = map[string]string{"image/jpeg": ".jpg", "image/png": ".png", "image/webp": ".webp", "image/gif": ".gif", SVG: ".svg"}

// original is a file as its format's reader found it.
type original struct {
	// bare is the file without its metadata, as far as that is needed for what is done with it.
	bare        []byte
	orientation orientation
	// bytesPerPixel is what decoding takes. It is zero for an animation, whose frames have no bound.
	bytesPerPixel float64
	// encode is nil if bare is what is published.
	encode func(*image.NRGBA) ([]byte, error)
}

var readers = map[string]func([]byte) (original, error){
	"image/jpeg": readJPEG, "image/png": readPNG, "image/webp": readWebP, "image/gif": readGIF,
}

var (
	memory = semaphore.NewWeighted(maxMemoryBytes)
	// A picture is asked for when it is attached and then by several steps, and a large one takes seconds.
	lately, _ = lru.New[[sha256.Size]byte, []byte](keptPictures) // The size is valid.
)

// ForTheWeb gives an image that a browser shows as it does the original, without metadata such as where it was taken.
// A still JPEG or PNG is scaled down. The error is for the image's sender.
func ForTheWeb(upload spec.Upload) (spec.Upload, error) {
	key := sha256.Sum256(upload.Data)
	ready, known := lately.Get(key)
	if !known {
		var err error
		ready, err = prepare(upload.Data)
		if err != nil {
			return upload, err
		} else if len(ready) <= MaxSeenBytes {
			lately.Add(key, ready)
		}
	}
	return spec.Upload{Name: upload.Name, MediaType: TypeOf(ready), Data: bytes.Clone(ready)}, nil
}

// Visible reports whether a model can be shown a picture that ForTheWeb gave.
func Visible(ready spec.Upload) bool {
	return ready.MediaType != SVG && len(ready.Data) <= MaxSeenBytes
}

func damaged(err error) error {
	return fmt.Errorf("the image is damaged, or saved in a way that cannot be read (%w)", err)
}

func prepare(file []byte) ([]byte, error) {
	kind := TypeOf(file)
	read := readers[kind]
	if kind == SVG {
		return inertSVG(file)
	} else if read == nil {
		return nil, errors.New("only JPEG, PNG, WebP, GIF and SVG images can be used")
	}
	found, err := read(file)
	size, _, sizeErr := image.DecodeConfig(bytes.NewReader(found.bare))
	pixels := float64(size.Width) * float64(size.Height)
	// Scaling makes each row narrow first, and then the picture low.
	needed := int64(pixels*found.bytesPerPixel) + 4*int64(min(size.Width, maxSide))*int64(size.Height+maxSide)
	switch {
	case pixels > MaxPixels:
		return nil, fmt.Errorf("it has more than %d million pixels", MaxPixels/1_000_000)
	case err != nil:
		return nil, damaged(err)
	case sizeErr != nil:
		return nil, damaged(sizeErr)
	case found.bytesPerPixel == 0:
		return found.bare, nil
	case needed > maxMemoryBytes:
		return nil, fmt.Errorf("its %.0f million pixels would take more than %d MiB to read; save a smaller copy", pixels/1e6, maxMemoryBytes>>20)
	}
	_ = memory.Acquire(context.Background(), needed) // only a context's end fails it
	defer memory.Release(needed)
	picture, _, err := image.Decode(bytes.NewReader(found.bare))
	if err != nil {
		return nil, damaged(err)
	} else if found.encode == nil {
		return found.bare, nil
	}
	return found.encode(found.orientation.undo(imaging.Fit(picture, maxSide, maxSide, imaging.CatmullRom)))
}
