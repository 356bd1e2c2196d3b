package sitewriter

import (
	"slices"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/spec"
)

// maxImagesShown is what providers accept in one request, with room to spare.
const maxImagesShown = 12

type listedUpload struct {
	Name string `json:"name"`
	// Shown is the image's place among those attached to the message, from 1.
	Shown int    `json:"attachedImageNumber,omitempty"`
	Note  string `json:"note,omitempty"`
}

// attachments are uploads as a model gets them.
type attachments struct {
	listed []listedUpload
	images []model.Image
	names  []string // of all that can be used, shown or not
}

// attach shows each image as the page would: upright, scaled down, and without where it was taken.
func attach(uploads []spec.Upload) attachments {
	attached := attachments{listed: make([]listedUpload, len(uploads))}
	// Newest first, since those are what a request is about.
	for i, upload := range slices.Backward(uploads) {
		entry := &attached.listed[i]
		entry.Name = upload.Name
		ready, err := photo.ForTheWeb(upload)
		if err != nil {
			entry.Note = "It cannot be used: " + err.Error() + "."
			continue
		}
		attached.names = append(attached.names, upload.Name)
		if len(attached.images) < maxImagesShown && photo.Visible(ready) {
			attached.images = append(attached.images, model.Image{MediaType: ready.MediaType, Data: ready.Data})
			entry.Shown = len(attached.images)
		} else {
			entry.Note = "An image that you can use but not see. Go by its name."
		}
	}
	return attached
}
