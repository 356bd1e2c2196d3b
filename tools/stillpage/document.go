package stillpage

import (
	"bytes"
	"encoding/base64"
	"mime"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/spec"
)

// The head that Next.js would add. React leaves it out.
const opening = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">`

// selfContained puts the styles and the project's pictures into the page, and takes out whatever would run or load.
func selfContained(markup, styles string, project spec.Tree) ([]byte, error) {
	document, err := html.Parse(strings.NewReader(opening + markup))
	if err != nil {
		return nil, errs.While("parsing a drawn page", err)
	}
	for _, node := range slices.Collect(document.Descendants()) {
		switch node.DataAtom {
		case atom.Script, atom.Link:
			node.Parent.RemoveChild(node)
		case atom.Head:
			sheet := &html.Node{Type: html.ElementNode, Data: "style"}
			sheet.AppendChild(&html.Node{Type: html.TextNode, Data: styles})
			node.AppendChild(sheet)
		case atom.Img:
			inlinePicture(node, project)
		default:
		}
	}
	var page bytes.Buffer
	err = html.Render(&page, document)
	return page.Bytes(), err
}

func inlinePicture(image *html.Node, project spec.Tree) {
	for i, attribute := range image.Attr {
		if file := project["public"+attribute.Val]; attribute.Key == "src" && file != nil {
			// The address stays as a fragment, since style sheets tell artwork from photos by its ending.
			image.Attr[i].Val = "data:" + mime.TypeByExtension(path.Ext(attribute.Val)) + ";base64," +
				base64.StdEncoding.EncodeToString(file) + "#" + attribute.Val
		}
	}
}
