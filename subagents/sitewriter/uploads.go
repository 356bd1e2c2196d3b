package sitewriter

import (
	"net/http"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
)

// What providers accept in one request, with room to spare.
const (
	maxImagesShown = 12
	maxImageBytes  = 3 << 20
	maxTextBytes   = 100 << 10
)

var imageTypes = []string{"image/jpeg", "image/png", "image/webp", "image/gif"}

type listedUpload struct {
	Name string `json:"name"`
	// Shown is the image's place among those attached to the message, from 1.
	Shown int    `json:"attachedImageNumber,omitempty"`
	Text  string `json:"text,omitempty"`
	Note  string `json:"note,omitempty"`
}

// attachments are uploads as a model gets them.
type attachments struct {
	listed []listedUpload
	images []model.Image
	names  []string // of all the images, shown or not
	texts  []string
}

func attach(uploads []spec.Upload) attachments {
	attached := attachments{listed: make([]listedUpload, len(uploads))}
	// Newest first, since those are what a request is about.
	for i, upload := range slices.Backward(uploads) {
		entry, mediaType := listedUpload{Name: upload.Name}, http.DetectContentType(upload.Data)
		switch {
		case slices.Contains(imageTypes, mediaType):
			attached.names = append(attached.names, upload.Name)
			if len(attached.images) < maxImagesShown && len(upload.Data) <= maxImageBytes {
				attached.images = append(attached.images, model.Image{MediaType: mediaType, Data: upload.Data})
				entry.Shown = len(attached.images)
			} else {
				entry.Note = "An image that you can use but not see. Go by its name."
			}
		case strings.HasPrefix(mediaType, "text/plain; charset=utf-8") && !strings.HasPrefix(upload.MediaType, "image/") &&
			len(upload.Data) <= maxTextBytes:
			entry.Text = strings.TrimPrefix(string(upload.Data), "\ufeff")
			attached.texts = append(attached.texts, entry.Text)
		default:
			entry.Note = "This file cannot be read or used."
		}
		attached.listed[i] = entry
	}
	return attached
}
