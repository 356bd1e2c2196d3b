package photo

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
)

const svgRoot = `<svg xmlns="http://www.w3.org/2000/svg"`

func TestAnSVGKeepsItsDrawing(t *testing.T) {
	ready, err := ForTheWeb(spec.Upload{Data: []byte("\ufeff" + `<?xml version="1.0" encoding="utf-8"?><!-- Generator -->
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY ns_svg "http://www.w3.org/2000/svg">]>
<svg xmlns="&ns_svg;" xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:i="urn:editor" i:file="C:\me" viewBox="0 0 9 9">` +
		`<metadata>Al</metadata><style><![CDATA[g>.a{fill:url(#g);stroke:rgb(1,2,3)}]]></style>` +
		`<use xlink:href="#p" opacity=".5" transform="rotate(4)"/>` +
		`<text x="1">R&amp;B</text></svg>`)})
	require.NoError(t, err)
	assert.Equal(t, SVG, ready.MediaType)
	assert.Equal(t, svgRoot+` viewBox="0 0 9 9"><style>g&gt;.a{fill:url(#g);stroke:rgb(1,2,3)}</style>`+
		`<use href="#p" opacity=".5" transform="rotate(4)"></use><text x="1">R&amp;B</text></svg>`, string(ready.Data))
	assert.False(t, Visible(ready))
}

func TestNoSVGRunsOrFetchesAnything(t *testing.T) {
	parts := []string{
		`<script>outside()</script>`, `<g onload="outside" ONCLICK="outside"/>`, `<a href="javascript:outside"><path d="M0 0"/></a>`,
		`<image href="https://outside.example/a.png"/>`, `<image href="data:image/svg+xml,outside"/>`, `<use href="outside.svg#a"/>`,
		`<foreignObject><img xmlns="http://www.w3.org/1999/xhtml" src="outside"/></foreignObject>`, `<?xml-stylesheet href="outside"?>`,
		`<set attributeName="href" to="outside"/>`, `<path fill="url(//outside.example)"/>`, `<path style="fill:URL( 'outside' )"/>`,
		`<path style="fill:u\72l(outside)"/>`, `<style>@import "outside";</style>`, `<style>@import url(outside);a{b:url(outside)}</style>`,
		`<style>a{b:image-set("outside" 1x)}</style>`, `<style>@\69mport "outside";</style>`, `<style>a{b:url(outside</style>`,
		`<style>a{b:"/*";c:url(outside);d:"*/"}</style>`, `<feImage xmlns:x="http://www.w3.org/1999/xlink" x:href="outside"/>`,
		`<h:style xmlns:h="http://www.w3.org/1999/xhtml">outside</h:style>`, `<g xml:base="https://outside.example"/>`,
		`<style>a{b:"url(#";c:url(outside)}</style>`,
	}
	random, taken := rand.New(rand.NewPCG(3, 4)), 0
	for round := range 200 {
		body := parts[round%len(parts)]
		for range round / len(parts) / 3 {
			body += parts[random.IntN(len(parts))]
		}
		inert, err := inertSVG([]byte("<svg>" + body + "</svg>"))
		if err != nil {
			continue
		}
		taken++
		require.NotContains(t, strings.ToLower(string(inert)), "outside", body)
		again, err := inertSVG(inert)
		require.NoError(t, err)
		require.Equal(t, string(inert), string(again))
	}
	assert.Greater(t, taken, 100)
}
