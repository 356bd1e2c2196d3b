package generatesite

import (
	"bytes"
	"encoding/json"
	"image"
	"image/jpeg"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/generatesite/sitetest"
	"github.com/eveable/eveable/tools/unsplash"
	"github.com/eveable/eveable/tools/unsplash/unsplashtest"
)

func photoFile(t *testing.T, width, height int) []byte {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, width, height)), nil))
	return file.Bytes()
}

func siteWithWishes() spec.Site {
	site := sitetest.Named("plant-shop").Site
	site.Sections[0].Image = &spec.Image{Upload: "../shop front.JPG", Query: "plant shop", Alt: "The shop"}
	site.Sections[1].Items[0].Image = &spec.Image{Query: "monstera", Alt: "A monstera"}
	site.Sections[1].Items[1].Image = &spec.Image{Query: "monstera", Alt: "Another"}
	return site
}

func TestUploadsComeFirstThenPhotosWhichStayOnEdits(t *testing.T) {
	standIn, site := unsplashtest.Start(t), siteWithWishes()
	client := unsplash.New(standIn.Options())
	upload := spec.Upload{Name: "../shop front.JPG", Data: photoFile(t, 3840, 20)}

	assets, notes, err := Resolve(t.Context(), site, Assets{}, []spec.Upload{upload}, client)

	require.NoError(t, err)
	assert.Empty(t, notes)
	assert.Len(t, standIn.Searches(), 1, "none for the hero, and one for both items")
	tree := generate(t, site, assets)
	assert.Regexp(t, `src: "/images/[0-9a-f]+\.jpg", alt: "The shop"`, string(tree[pagePath]))
	size, err := jpeg.DecodeConfig(bytes.NewReader(assets.Files[0].Data))
	require.NoError(t, err)
	assert.Equal(t, 1920, size.Width)
	var shown []string
	for _, photo := range assets.Photos {
		shown = append(shown, photo.ID)
		assert.Contains(t, string(tree[pagePath]), photo.URL)
		assert.Contains(t, string(tree["site.ts"]), photo.PhotographerURL)
	}
	require.Len(t, shown, 2)
	assert.NotEqual(t, shown[0], shown[1])
	assert.ElementsMatch(t, shown, standIn.Downloads())

	stored, err := json.Marshal(assets)
	require.NoError(t, err)
	var loaded Assets
	require.NoError(t, json.Unmarshal(stored, &loaded))
	again, _, err := Resolve(t.Context(), site, loaded, loaded.Uploads(), client)
	require.NoError(t, err)
	assert.Empty(t, generate(t, site, again).Changed(tree))
	assert.Len(t, standIn.Searches(), 1)
	assert.Len(t, standIn.Downloads(), 2)
}

func TestWhatCannotBeHadBecomesArtworkAndIsSaid(t *testing.T) {
	standIn, site := unsplashtest.Start(t), siteWithWishes()
	standIn.Exhaust(http.StatusForbidden)
	uploads := []spec.Upload{
		{Name: "../shop front.JPG", Data: photoFile(t, 64, 64)[:200]},
		{Name: "page.png", MediaType: "image/png", Data: []byte("<html><script>")},
		{Name: "spare.jpg", Data: photoFile(t, 8, 8)},
		{Name: "huge.gif", Data: []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00")},
	}

	assets, notes, err := Resolve(t.Context(), site, Assets{}, uploads, unsplash.New(standIn.Options()))

	require.NoError(t, err)
	require.Len(t, notes, 5)
	for i, cause := range []string{"damaged", "only JPEG", "kept, but is not on the page", "million pixels", "used up"} {
		assert.Contains(t, notes[i], cause)
	}
	assert.Empty(t, assets.Photos, "so that the next build tries again")
	assert.Subset(t, generate(t, site, assets).Paths(), []string{"public/art/top.svg", "public/art/plants_1.svg"})
}

func TestNoStockPhotoStandsInForANamedPerson(t *testing.T) {
	standIn, site := unsplashtest.Start(t), sitetest.Named("law-firm").Site
	site.Sections[4].Items[0].Image = &spec.Image{Query: "lawyer portrait"}

	_, _, err := Resolve(t.Context(), site, Assets{}, nil, unsplash.New(standIn.Options()))

	require.NoError(t, err)
	assert.Empty(t, standIn.Searches())
}
