package turn

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

// ContentID names stored bytes by what they are.
func ContentID(data []byte) string {
	digest := sha256.Sum256(data)
	return fmt.Sprintf("%x", digest[:16])
}

// ImageBlob is where a screenshot or an attachment is stored.
func ImageBlob(id string) string { return "image/" + id }

// SaveScreenshot is a spec.SaveScreenshot.
func (t *Turn) SaveScreenshot(ctx context.Context, picture []byte) (string, error) {
	id := ContentID(picture)
	return id, t.Store.Blobs().Put(ctx, t.Session.ID, map[string][]byte{ImageBlob(id): picture})
}

// Uploads are the files attached since the preview last changed.
type Uploads struct {
	turn *Turn
	// pictures are made from the attachments in pictured, once, since scaling a photo is slow.
	pictures []model.Image
	pictured []session.Attachment
	leftOut  []session.Attachment
	// designed is the brief that this turn proposes, if it does.
	designed *spec.Brief
}

// LeaveStranded keeps the pictures of unfinished requests from this turn's work. The notes are for the reply.
func (u *Uploads) LeaveStranded() (notes []string) {
	u.leftOut = u.turn.State.Stranded.Pictures
	for _, picture := range u.leftOut {
		notes = append(notes, fmt.Sprintf("“%s” came with a request that was stopped or had failed, so it was not used.", picture.Name))
	}
	return notes
}

func (u *Uploads) attachments() []session.Attachment {
	return slices.DeleteFunc(slices.Clone(u.turn.State.Attachments), func(a session.Attachment) bool { return slices.Contains(u.leftOut, a) })
}

// images begins with the logo of the design's brand.
func (u *Uploads) images() []session.Attachment {
	images := slices.DeleteFunc(u.attachments(), IsDocument)
	if kit := u.brand(); kit != nil && kit.Logo != "" {
		images = slices.Insert(images, 0, session.Attachment{ID: kit.Logo, Name: kit.Logo})
	}
	return images
}

// Originals gives the images as they were sent.
func (u *Uploads) Originals(ctx context.Context) ([]spec.Upload, error) {
	var uploads []spec.Upload
	for _, attachment := range u.images() {
		data, err := u.turn.Store.Blobs().Get(ctx, u.turn.Session.ID, ImageBlob(attachment.ID))
		if err != nil {
			return nil, fmt.Errorf("reading the attachment %s: %w", attachment.Name, err)
		}
		uploads = slices.DeleteFunc(uploads, func(earlier spec.Upload) bool { return earlier.Name == attachment.Name })
		uploads = append(uploads, spec.Upload{Name: attachment.Name, MediaType: photo.TypeOf(data), Data: data})
	}
	return uploads, nil
}

// ForModel gives them scaled down, and without where they were taken. A damaged one is left out, since a provider
// would refuse this call and every later one.
func (u *Uploads) ForModel(ctx context.Context) ([]model.Image, error) {
	if slices.Equal(u.pictured, u.images()) {
		return u.pictures, nil
	}
	uploads, err := u.Originals(ctx)
	if err != nil {
		return nil, err
	}
	u.pictures, u.pictured = nil, u.images()
	for _, upload := range uploads {
		if ready, err := photo.ForTheWeb(upload); err == nil && photo.Visible(ready) {
			u.pictures = append(u.pictures, model.Image{MediaType: ready.MediaType, Data: ready.Data})
		}
	}
	return u.pictures, nil
}
