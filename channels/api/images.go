package api

import (
	"bytes"
	"errors"
	"net/http"
	"time"
	"unicode/utf8"

	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
)

// ScreenshotList shows the version in the preview.
type ScreenshotList struct {
	Version     int          `json:"version"`
	Screenshots []Screenshot `json:"screenshots"`
}

// Screenshot is one page at one width.
type Screenshot struct {
	spec.Screenshot
	URL string `json:"url"`
}

// UploadList has the oldest first.
type UploadList struct {
	Uploads []UploadedImage `json:"uploads"`
}

// UploadedImage is an image that came with a message.
type UploadedImage struct {
	session.Attachment
	URL string `json:"url"`
}

type imagePath struct {
	Image string `path:"image"`
}

var imageRoutes = []Route{
	JSON("GET /sessions/{id}/screenshots", "listScreenshots", "List the screenshots of the version in the preview",
		ofState(listScreenshots)),
	JSON("GET /sessions/{id}/uploads", "listUploads", "List the images that came with messages", ofState(listUploads)),
	Raw("GET /sessions/{id}/images/{image}", "getImage", "Read a screenshot or an upload", "image/*", getImage),
}

func imageURL(sessionID, imageID string) string {
	return Prefix + "/sessions/" + sessionID + "/images/" + imageID
}

func listScreenshots(call *Call, state *session.State, _ None) (ScreenshotList, error) {
	found := ScreenshotList{Version: state.Preview.Version, Screenshots: []Screenshot{}}
	for _, shot := range state.Preview.Screenshots {
		found.Screenshots = append(found.Screenshots, Screenshot{shot, imageURL(call.Session.ID, shot.ID)})
	}
	return found, nil
}

func listUploads(call *Call, state *session.State, _ None) (UploadList, error) {
	found := UploadList{Uploads: []UploadedImage{}}
	for _, attachment := range state.Talk.Uploads {
		if !turn.IsDocument(attachment) {
			found.Uploads = append(found.Uploads, UploadedImage{attachment, imageURL(call.Session.ID, attachment.ID)})
		}
	}
	return found, nil
}

func getImage(call *Call, in imagePath) error {
	image, err := call.Agent.Project(call.Session.ID).Image(call.Context(), in.Image)
	if errors.Is(err, store.ErrNotFound) {
		return refusal.New(http.StatusNotFound, "there is no such image")
	} else if err == nil {
		// An image's id is a digest of its bytes.
		call.servePicture(image, "private, max-age=31536000, immutable")
	}
	return err
}

// serveInert sends what a model or a user wrote in a form that no browser will run on the service's origin.
func (c *Call) serveInert(content []byte, caching string) {
	mediaType := "application/octet-stream"
	if utf8.Valid(content) {
		mediaType = "text/plain; charset=utf-8"
	} else if detected := photo.TypeOf(content); detected != "" && detected != photo.SVG {
		mediaType = detected
	}
	c.serveAs(content, mediaType, "default-src 'none'; sandbox", caching)
}

// servePicture is serveInert for an upload, which may be an SVG that was made inert when it came.
func (c *Call) servePicture(picture []byte, caching string) {
	if photo.TypeOf(picture) == photo.SVG {
		c.serveAs(picture, photo.SVG, "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; sandbox", caching)
	} else {
		c.serveInert(picture, caching)
	}
}

func (c *Call) serveAs(content []byte, mediaType, policy, caching string) {
	header := c.Writer.Header()
	header.Set("Content-Type", mediaType)
	header.Set("Content-Security-Policy", policy)
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", caching)
	http.ServeContent(c.Writer, c.Request, "", time.Time{}, bytes.NewReader(content))
}
