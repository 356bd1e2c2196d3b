package generatesite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/unsplash"
)

const (
	// MaxPhotoSearches is how many searches one build may make. A new Unsplash key allows 50 an hour.
	MaxPhotoSearches = 16
	// More than one, so that similar queries need not show the same photo twice.
	photosPerSearch  = 8
	parallelSearches = 4
)

// Assets are the pictures that a site's wishes were resolved to. Keep them beside the spec.
type Assets struct {
	Files []File `json:"files,omitempty"`
	// Photos has a nil entry where a search found nothing.
	Photos map[string]*unsplash.Photo `json:"photos,omitempty"`
}

// PhotoSearcher finds stock photos. *unsplash.Client is one.
type PhotoSearcher interface {
	Search(ctx context.Context, query unsplash.Query) (unsplash.Result, error)
	TrackDownload(ctx context.Context, photo unsplash.Photo) error
}

var _ PhotoSearcher = (*unsplash.Client)(nil)

type photoWish struct {
	key   string // the same for as long as the section and the query are
	image *spec.Image
}

// photoWishes lists the images that ask for a photo and have no upload.
func photoWishes(site spec.Site, assets Assets) []photoWish {
	var wishes []photoWish
	for _, section := range site.Sections {
		images := []*spec.Image{section.Image}
		if !namesPeople(section.Kind) {
			for _, item := range section.Items {
				images = append(images, item.Image)
			}
		}
		uses := map[string]int{}
		for _, image := range images {
			if image != nil && strings.TrimSpace(image.Query) != "" && assets.file(image.Upload) == nil {
				uses[image.Query]++
				wishes = append(wishes, photoWish{fmt.Sprintf("%s/%d/%s", section.ID, uses[image.Query], image.Query), image})
			}
		}
	}
	return wishes
}

// Resolve takes in new uploads and finds photos for the images that previous has none for. photos may be nil.
// Whatever cannot be had becomes artwork, with a note for the owner; the only error is ctx's.
func Resolve(ctx context.Context, site spec.Site, previous Assets, uploads []spec.Upload, photos PhotoSearcher) (Assets, []string, error) {
	assets := Assets{Files: slices.Clone(previous.Files), Photos: map[string]*unsplash.Photo{}}
	notes := assets.addUploads(site, uploads)

	var open []photoWish
	for _, wish := range photoWishes(site, assets) {
		if photo, known := previous.Photos[wish.key]; known {
			assets.Photos[wish.key] = photo
		} else {
			open = append(open, wish)
		}
	}
	if photos != nil && len(open) > 0 {
		if err := assets.addPhotos(ctx, open, photos); err != nil {
			notes = append(notes, fmt.Sprintf("Some pictures are artwork in place of photos: %v.", err))
		}
	}
	return assets, notes, ctx.Err()
}

// addPhotos keeps what it found even when it fails.
func (a *Assets) addPhotos(ctx context.Context, wishes []photoWish, photos PhotoSearcher) error {
	var work errgroup.Group
	work.SetLimit(parallelSearches)
	results := map[string]*unsplash.Result{}
	for _, wish := range wishes {
		if query := wish.image.Query; results[query] == nil && len(results) < MaxPhotoSearches {
			result := &unsplash.Result{}
			results[query] = result
			work.Go(func() error {
				found, err := photos.Search(ctx, unsplash.Query{Query: query, Count: photosPerSearch})
				if err == nil {
					*result = found
				}
				return err
			})
		}
	}
	_ = work.Wait() // the last Wait reports it

	used := map[string]bool{}
	for _, photo := range a.Photos {
		if photo != nil {
			used[photo.ID] = true
		}
	}
	for _, wish := range wishes {
		result := results[wish.image.Query]
		if result == nil || !result.Configured {
			continue // the next build may try again
		}
		a.Photos[wish.key] = nil
		if i := slices.IndexFunc(result.Photos, func(photo unsplash.Photo) bool { return !used[photo.ID] }); i >= 0 {
			used[result.Photos[i].ID], a.Photos[wish.key] = true, &result.Photos[i]
		}
	}

	// Unsplash's terms allow a photo only if its use is reported.
	unreported := make([]bool, len(wishes))
	for i, wish := range wishes {
		if photo := a.Photos[wish.key]; photo != nil {
			work.Go(func() error {
				err := photos.TrackDownload(ctx, *photo)
				unreported[i] = err != nil
				return err
			})
		}
	}
	err := work.Wait()
	for i, wish := range wishes {
		if unreported[i] {
			delete(a.Photos, wish.key)
		}
	}
	return err
}
