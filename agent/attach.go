package agent

import (
	"context"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/material"
	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

// ImageTypes are the pictures that we take.
var ImageTypes = slices.Sorted(maps.Keys(photo.Extensions))

// attach reads a message's files into its input, and gives what is to be stored of them.
func attach(ctx context.Context, input *session.Input, uploads []spec.Upload, redact func(string) string) (map[string][]byte, error) {
	if len(uploads) > MaxUploads {
		return nil, refusal.New(http.StatusRequestEntityTooLarge, "the message has %d files, and the limit is %d", len(uploads), MaxUploads)
	}
	blobs, textBytes := map[string][]byte{}, 0
	for _, upload := range uploads {
		attachment := session.Attachment{ID: turn.ContentID(upload.Data), MediaType: photo.TypeOf(upload.Data)}
		attachment.Name = session.Title(path.Base(strings.ReplaceAll(upload.Name, `\`, "/")))
		if upload.Name == "" && attachment.MediaType != "" {
			attachment.Name = "image-" + attachment.ID[:8] + "." + strings.TrimSuffix(path.Base(attachment.MediaType), "+xml")
		} else if upload.Name == "" {
			attachment.Name, upload.Name = "document-"+attachment.ID[:8], "document-"+attachment.ID[:8]
		}
		switch {
		case len(upload.Data) > MaxUploadBytes:
			return nil, refusal.New(http.StatusRequestEntityTooLarge, "%s is larger than %d MiB", attachment.Name, MaxUploadBytes>>20)
		case attachment.MediaType != "":
			ready, err := photo.ForTheWeb(upload)
			if err != nil {
				return nil, refusal.New(http.StatusUnprocessableEntity, "%s cannot be used: %v", attachment.Name, err)
			} else if ready.MediaType == photo.SVG {
				upload = ready
			}
			blobs[turn.ImageBlob(attachment.ID)] = upload.Data
		default:
			read, withheld, err := material.Read(ctx, upload, redact)
			if err != nil {
				return nil, err
			} else if textBytes += len(read.Text); textBytes > material.MaxTextBytes {
				return nil, refusal.New(http.StatusRequestEntityTooLarge, "the documents have more than %d kB of text in all; attach fewer at a time",
					material.MaxTextBytes/1000)
			}
			attachment.MediaType, _ = material.KindOf(upload) // It has been read as that.
			read.ID, input.Withheld = attachment.ID, input.Withheld || withheld
			maps.Copy(blobs, turn.MaterialBlobs(read))
		}
		input.Attachments = append(input.Attachments, attachment)
	}
	return blobs, nil
}

// Redactor gives the function that hides secrets in what is written into a project.
func (p Project) Redactor(ctx context.Context) (func(string) string, error) {
	return p.agent.services.Env.Of(p.id).Redactor(ctx)
}
