// Package sitetest has sample briefs for tests. They are model-written, and their businesses and people are fiction.
package sitetest

import (
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

//go:embed testdata/*.json
var files embed.FS

// Sample is a request and the spec that was written for it.
type Sample struct {
	Name    string    `json:"-"`
	Request string    `json:"request"`
	Site    spec.Site `json:"site"`
}

// Samples gives fresh copies of them all, in order of name.
func Samples() []Sample {
	paths, err := fs.Glob(files, "testdata/*.json")
	if err != nil {
		panic(err)
	}
	samples := make([]Sample, len(paths))
	for i, file := range paths {
		samples[i] = Named(strings.TrimSuffix(path.Base(file), ".json"))
	}
	return samples
}

// Named gives a fresh copy of one sample.
func Named(name string) Sample {
	sample := Sample{Name: name}
	data, err := files.ReadFile("testdata/" + name + ".json")
	if err == nil {
		err = json.Unmarshal(data, &sample)
	}
	if err != nil {
		panic(err)
	}
	return sample
}
