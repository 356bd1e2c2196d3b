package photo

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// SVG is the one kind of picture that is text, and that no model can see.
const SVG = "image/svg+xml"

const (
	maxSVGBytes  = 2 << 20
	svgNamespace = "http://www.w3.org/2000/svg"
)

var (
	svgStart = regexp.MustCompile(`(?s)^(?:\x{feff}|\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)*<(?:\w+:)?svg[\s>]`)
	// Illustrator names its namespaces by entities.
	svgEntity = regexp.MustCompile(`<!ENTITY\s+(\w+)\s+"([^"&<]{0,100})"`)
	// What draws. Script, animation, which can rewrite an address, and embedded HTML are left out.
	svgElement = regexp.MustCompile(`^(?:svg|g|a|switch|defs|symbol|use|title|desc|style|path|rect|circle|ellipse|line|polyline|polygon|` +
		`text|tspan|textPath|image|marker|pattern|clipPath|mask|linearGradient|radialGradient|stop|filter|fe[A-Z]\w+)$`)
	svgAttribute = regexp.MustCompile(`(?i)^(?:[^o]|o[^n])[\w-]*$|^[a-z]$`)
	insideFile   = regexp.MustCompile(`^(?:#[^\s\\]+$|data:(?:image/(?:png|jpe?g|gif|webp)|font/[\w-]+|application/(?:x-)?font-\w+)[;,])`)
	cssAddress   = regexp.MustCompile(`(?i)url\(\s*['"]?([^)'"]*)['"]?\s*\)`)
	cssImport    = regexp.MustCompile(`(?i)@import\s*(?:url\([^)]*\)|"[^"]*"|'[^']*')[^;]*;?|(?s:/\*.*?\*/)`)
	cssFunction  = regexp.MustCompile(`([\w-]+)\(`)
	harmless     = strings.Fields("rgb rgba hsl hsla oklch color var calc matrix translate translatex translatey scale scalex scaley rotate " +
		"skew skewx skewy blur drop-shadow format local cubic-bezier")
)

// TypeOf says what kind of picture a file is, whatever its sender calls it. It is empty for any other file.
func TypeOf(file []byte) string {
	if kind := http.DetectContentType(file); Extensions[kind] != "" {
		return kind
	} else if svgStart.Match(file[:min(len(file), 8<<10)]) {
		return SVG
	}
	return ""
}

// inertSVG writes the drawing anew from what is known to run nothing and fetch nothing, so that it is safe however it is served.
func inertSVG(file []byte) ([]byte, error) {
	if len(file) > maxSVGBytes {
		return nil, fmt.Errorf("an SVG can have up to %d MiB; save it as PNG", maxSVGBytes>>20)
	}
	decoder := xml.NewDecoder(bytes.NewReader(file))
	decoder.CharsetReader, decoder.DefaultSpace, decoder.Entity = charset.NewReaderLabel, svgNamespace, map[string]string{"nbsp": "\u00a0"}
	for _, entity := range svgEntity.FindAllSubmatch(file, -1) {
		if bytes.Count(file, []byte("&"+string(entity[1])+";"))*len(entity[2]) < maxSVGBytes/16 && len(decoder.Entity) < 32 {
			decoder.Entity[string(entity[1])] = string(entity[2])
		}
	}
	var out bytes.Buffer
	var open []string
	for out.Len() == 0 || len(open) > 0 {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			if token.Name.Space != svgNamespace || !svgElement.MatchString(name) {
				err = decoder.Skip()
			} else if name == "style" {
				err = writeStyle(&out, decoder, token)
			} else {
				open = append(open, writeStart(&out, token))
			}
		case xml.EndElement:
			out.WriteString("</" + open[len(open)-1] + ">")
			open = open[:len(open)-1]
		case xml.CharData:
			if len(open) > 0 {
				out.WriteString(escaped.Replace(string(token)))
			}
		}
		if errors.Is(err, io.EOF) {
			return nil, damaged(errors.New("it has no drawing"))
		} else if err != nil {
			return nil, damaged(err)
		}
	}
	return out.Bytes(), nil
}

var escaped = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

func writeStart(out *bytes.Buffer, element xml.StartElement) (name string) {
	name = element.Name.Local
	if name == "a" {
		name = "g"
	}
	isRoot := out.Len() == 0
	out.WriteString("<" + name)
	if isRoot {
		out.WriteString(` xmlns="` + svgNamespace + `"`)
	}
	var written []string
	for _, attribute := range element.Attr {
		key, value, ok := attribute.Name.Local, strings.TrimSpace(attribute.Value), false
		if strings.EqualFold(key, "href") {
			key, ok = "href", insideFile.MatchString(value)
		} else if attribute.Name.Space == "" && key != "xmlns" && svgAttribute.MatchString(key) && !strings.Contains(key, ":") {
			value, ok = inertCSS(value)
		}
		if ok && !slices.Contains(written, key) {
			written = append(written, key)
			out.WriteString(" " + key + `="` + escaped.Replace(value) + `"`)
		}
	}
	out.WriteString(">")
	return name
}

func writeStyle(out *bytes.Buffer, decoder *xml.Decoder, start xml.StartElement) error {
	var text string
	if err := decoder.DecodeElement(&text, &start); err != nil {
		return fmt.Errorf("reading its styles: %w", err)
	}
	text, ok := inertCSS(text)
	if !ok {
		return errors.New("its styles cannot be made safe; save it as PNG")
	}
	out.WriteString("<style>" + escaped.Replace(text) + "</style>")
	return nil
}

// inertCSS takes out imports and addresses outside the file. It is false if anything is left that might be one.
func inertCSS(css string) (string, bool) {
	if !strings.ContainsAny(css, `(\@`) {
		return css, true
	}
	css = cssAddress.ReplaceAllStringFunc(cssImport.ReplaceAllString(css, " "), func(address string) string {
		if keepOutside(address) != address {
			return address
		}
		return "none"
	})
	for _, call := range cssFunction.FindAllStringSubmatch(cssAddress.ReplaceAllStringFunc(css, keepOutside), -1) {
		if !slices.Contains(harmless, strings.ToLower(call[1])) {
			return "", false
		}
	}
	return css, !strings.Contains(css, `\`) && !strings.Contains(strings.ToLower(css), "@import")
}

func keepOutside(address string) string {
	if insideFile.MatchString(cssAddress.FindStringSubmatch(address)[1]) && strings.Count(address, "(") == 1 {
		return " "
	}
	return address
}
