package generatesite

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/generatesite/artwork"
	"github.com/eveable/eveable/tools/unsplash"
)

// Each section's artwork starts from one of this many variants.
const sectionVariants = 11

var photoWidths = []int{480, 800, 1200, 1800}

// pictures turns a site's wishes for images into files in the tree and the props that show them.
type pictures struct {
	site       spec.Site
	assets     Assets
	tree       spec.Tree
	photoKeys  map[*spec.Image]string
	shown      []unsplash.Photo
	firstPhoto string // of the page, uploaded or found
}

func newPictures(site spec.Site, assets Assets, tree spec.Tree) *pictures {
	p := &pictures{site: site, assets: assets, tree: tree, photoKeys: map[*spec.Image]string{}}
	for _, wish := range photoWishes(site, assets) {
		p.photoKeys[wish.image] = wish.key
	}
	return p
}

// of gives the image props of a section and of each of its items; nil where there is no picture.
func (p *pictures) of(section spec.Section) (own object, items []object) {
	// Variants follow from the id, so that adding a section redraws no other.
	variant := 1 + int(hash(section.ID)%sectionVariants)
	request := artwork.Request{Motif: p.site.Motif, Frame: artwork.Landscape, Variant: variant}
	switch section.Kind {
	case spec.SectionHero:
		request.Variant = 0
		request.Frame = cmp.Or(map[string]artwork.Frame{"centered": artwork.Wide, "cover": artwork.Cover}[section.Layout], artwork.Square)
	case spec.SectionAbout:
		request.Variant, request.Frame = 1+variant%2, artwork.Square
	case spec.SectionLocation:
		request.Motif, request.Variant = artwork.Map, 0
	case spec.SectionCTA:
	default:
		request.Frame = artwork.Wide
	}
	if HasPicture(section) {
		own = p.picture(section.Image, section.ID, request)
	}

	for i, item := range section.Items {
		request := artwork.Request{Motif: p.site.Motif, Frame: artwork.Landscape, Variant: i, Solo: true}
		if section.Kind == spec.SectionGallery {
			// A mosaic's first and fourth pictures are the wide ones.
			request.Variant, request.Solo = variant+i, i%4 == 1 || i%4 == 2
		}
		if index := subjectNamedIn(item.Title, p.site.Motif); index >= 0 {
			request.Variant = index
		}
		var image object
		switch {
		case namesPeople(section.Kind):
			image = p.uploaded(item.Image)
		case ItemHasPicture(section.Kind, item):
			image = p.picture(item.Image, fmt.Sprintf("%s_%d", section.ID, i+1), request)
		}
		items = append(items, image)
	}
	return own, items
}

// HasPicture reports whether a section shows one of its own.
func HasPicture(section spec.Section) bool {
	return section.Image != nil || slices.Contains([]spec.SectionKind{spec.SectionHero, spec.SectionAbout, spec.SectionLocation}, section.Kind)
}

// ItemHasPicture reports whether an item of a kind of section shows one.
func ItemHasPicture(kind spec.SectionKind, item spec.Item) bool {
	if namesPeople(kind) {
		return item.Image != nil && item.Image.Upload != ""
	}
	return item.Image != nil || kind == spec.SectionGallery || kind == spec.SectionProducts && item.Icon == ""
}

// namesPeople says that only uploads are shown, since a stranger's photo must not pass for a person who is named.
func namesPeople(kind spec.SectionKind) bool {
	return kind == spec.SectionTeam || kind == spec.SectionTestimonials
}

// subjectNamedIn finds which of the motif's subjects a title mentions, so that "Cactus" is not drawn as a palm.
func subjectNamedIn(title string, motif spec.Motif) int {
	words := " " + strings.Join(strings.Fields(strings.ToLower(title)), " ") + " "
	return slices.IndexFunc(spec.SiteSubjects[motif], func(subject spec.Subject) bool {
		return strings.Contains(words, " "+string(subject)+" ") || strings.Contains(words, " "+string(subject)+"s ")
	})
}

// picture prefers an upload, then a photo, and otherwise draws.
func (p *pictures) picture(wish *spec.Image, name string, request artwork.Request) object {
	if image := p.uploaded(wish); image != nil {
		p.firstPhoto = cmp.Or(p.firstPhoto, p.upload(wish.Upload))
		return image
	}
	if photo := p.assets.Photos[p.photoKeys[wish]]; photo != nil {
		p.shown = append(p.shown, *photo)
		p.firstPhoto = cmp.Or(p.firstPhoto, photo.URL)
		var sources []string
		for _, width := range photoWidths {
			sources = append(sources, fmt.Sprintf("%s %dw", photo.Sized(width), width))
		}
		return object{{"src", photo.URL}, {"srcSet", strings.Join(sources, ", ")}, {"alt", wish.Alt}}
	}
	if wish != nil {
		request.Motif = cmp.Or(wish.Motif, request.Motif)
		if motif, index, ok := wish.Subject.Find(); ok {
			request.Motif, request.Variant = motif, index
		}
	}
	request.Palette, request.Seed, request.Mirrored = p.site.Palette, hash(p.site.Name), isRightToLeft(p.site.Language)
	address := "/art/" + name + ".svg"
	p.tree["public"+address] = artwork.Draw(request)
	// The wish's alt text describes a photo that is not there. Artwork is decoration.
	return object{{"src", address}, {"alt", ""}}
}

func (p *pictures) uploaded(wish *spec.Image) object {
	if wish == nil || p.assets.file(wish.Upload) == nil {
		return nil
	}
	return object{{"src", p.upload(wish.Upload)}, {"alt", wish.Alt}}
}

// upload puts the named upload in the tree and gives its address, or "" if there is none.
// The file is named after its content, so an uploader's file name is never a path.
func (p *pictures) upload(name string) string {
	file := p.assets.file(name)
	if file == nil {
		return ""
	}
	sum := sha256.Sum256(file.Data)
	address := fmt.Sprintf("/images/%x%s", sum[:6], photo.Extensions[file.MediaType])
	p.tree["public"+address] = file.Data
	return address
}

// credits names each photographer once, with the two links that Unsplash asks for.
func (p *pictures) credits() list {
	var credits list
	for i, photo := range p.shown {
		if !slices.ContainsFunc(p.shown[:i], func(other unsplash.Photo) bool { return other.PhotographerURL == photo.PhotographerURL }) {
			credits = append(credits, list{
				linkObject(spec.Link{Label: photo.PhotographerName, Href: photo.PhotographerURL}),
				linkObject(spec.Link{Label: "Unsplash", Href: photo.UnsplashURL}),
			})
		}
	}
	return credits
}

func hash(text string) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(text))
	return sum.Sum64()
}
