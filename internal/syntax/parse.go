package syntax

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// MaxSourceBytes is the largest file that Parse takes.
const MaxSourceBytes = 2 << 20

var loaders = map[string]api.Loader{
	".js": api.LoaderJSX, ".jsx": api.LoaderJSX, ".mjs": api.LoaderJSX, ".cjs": api.LoaderJSX,
	".ts": api.LoaderTS, ".mts": api.LoaderTS, ".cts": api.LoaderTS, ".tsx": api.LoaderTSX,
}

// Comments must not steer the compiler: @jsx would hide every element from the rules, and a source map would move the lines.
var pragmas = strings.NewReplacer("@jsx", "@JSX", "sourceMappingURL", "sourceMappingUrl")

// Link names an export of another module. Name is "*" for the module as a whole.
type Link struct{ From, Name string }

// File is one parsed module.
type File struct {
	Path     string
	Body     *Node
	Imports  map[string]Link  // by local name
	Exports  map[string]*Node // the Ident that each exported name stands for
	Forwards map[string]Link  // export { name } from
	Stars    []string         // export * from
	Loads    []string         // every module named by an import or export statement

	locate func(offset int) (line, column int)
}

// Error says where and why a file cannot be read.
type Error struct {
	Line   int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// IsCode reports whether name is a script that can run. Type declarations are not meant to.
func IsCode(name string) bool {
	_, known := loaders[strings.ToLower(path.Ext(name))]
	return known && !IsDeclaration(name)
}

// IsDeclaration reports whether name is that of type declarations, such as env.d.ts.
func IsDeclaration(name string) bool {
	name = strings.ToLower(name)
	extension := path.Ext(name)
	return loaders[extension] == api.LoaderTS && strings.HasSuffix(name, ".d"+extension)
}

// Parse reads source as the language that name's extension says, and as JavaScript if it says none.
func Parse(name string, source []byte) (*File, *Error) {
	if problem := CheckSize(source); problem != nil {
		return nil, problem
	}
	result := api.Transform(pragmas.Replace(string(source)), api.TransformOptions{
		Loader: loaderOf(name), Target: api.ES2022, Platform: api.PlatformNeutral,
		JSXFactory: JSXFactory, JSXFragment: JSXFactory, JSXSideEffects: true,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
		MinifyWhitespace: true, LegalComments: api.LegalCommentsNone, LogLevel: api.LogLevelSilent,
		TsconfigRaw: `{"compilerOptions":{"experimentalDecorators":true}}`,
	})
	if len(result.Errors) > 0 {
		first := result.Errors[0]
		if first.Location == nil {
			return nil, &Error{1, first.Text}
		}
		return nil, &Error{first.Location.Line, first.Text}
	}
	return readCompiled(name, result.Code, result.Map)
}

// CheckSize refuses source that the compiler must not be given.
func CheckSize(source []byte) *Error {
	if len(source) > MaxSourceBytes {
		return &Error{1, fmt.Sprintf("it is larger than %d MiB", MaxSourceBytes>>20)}
	}
	if !isShallow(source) {
		return &Error{1, fmt.Sprintf("it has more than %d operators and brackets, so split it", MaxNesters)}
	}
	return nil
}

func loaderOf(name string) api.Loader {
	return cmp.Or(loaders[strings.ToLower(path.Ext(name))], api.LoaderJSX)
}

func readCompiled(name string, code, sourceMap []byte) (*File, *Error) {
	// With a spare byte the parser works in place, so a token's address gives its offset.
	code = slices.Grow(code, 1)
	file := &File{
		Path: name, locate: locator(code, sourceMap),
		Imports: map[string]Link{}, Exports: map[string]*Node{}, Forwards: map[string]Link{},
	}
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{})
	if err != nil {
		// CommonJS allows a return outside any function.
		if script, scriptErr := js.Parse(parse.NewInputBytes(code), js.Options{Inline: true}); scriptErr == nil {
			tree, err = script, nil
		}
	}
	if err != nil {
		if failure, ok := errors.AsType[*parse.Error](err); ok {
			return nil, &Error{1, failure.Message}
		}
		return nil, &Error{1, err.Error()}
	}
	file.Body = (&lowering{code: code, file: file, top: &tree.Scope}).block(tree.List)
	return file, nil
}

// Line is where node starts in the source, counted from 1.
func (f *File) Line(node *Node) int {
	line, _ := f.locate(node.offset)
	return line
}

// locator decodes the source map on first use, since most files have no finding.
func locator(code, sourceMap []byte) func(int) (int, int) {
	decode := sync.OnceValues(func() (*sourcemap.Consumer, error) { return sourcemap.Parse("", sourceMap) })
	return func(offset int) (int, int) {
		consumer, err := decode()
		if err != nil {
			return 1, 0 // a file without code has no mappings
		}
		before := code[:offset]
		column := 0 // in UTF-16 units
		for _, r := range string(before[bytes.LastIndexByte(before, '\n')+1:]) {
			column += utf16.RuneLen(r)
		}
		_, _, line, column, _ := consumer.Source(bytes.Count(before, []byte("\n"))+1, column)
		return max(line, 1), column
	}
}
