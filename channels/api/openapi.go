package api

import (
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/invopop/jsonschema"

	"github.com/eveable/eveable/channels/web"
)

type object = map[string]any

// variablePattern is the part of a router's {name:pattern} that OpenAPI has no place for.
var variablePattern = regexp.MustCompile(`:[^}]*}`)

func documentRoute(routes []Route) Route {
	document := sync.OnceValues(func() (json.RawMessage, error) { return describe(routes) })
	return JSON("GET /openapi.json", "getOpenAPI", "Describe this API", func(*Call, None) (json.RawMessage, error) { return document() })
}

// describe writes the OpenAPI 3.1 document.
func describe(routes []Route) (json.RawMessage, error) {
	known := schemas{definitions: jsonschema.Definitions{}, types: map[string]reflect.Type{}}
	paths := map[string]object{}
	for _, route := range routes {
		at := Prefix + variablePattern.ReplaceAllString(route.path, "}")
		if paths[at] == nil {
			paths[at] = object{}
		}
		paths[at][strings.ToLower(route.method)] = known.operation(route)
	}
	document, err := json.Marshal(object{
		"openapi": "3.1.0",
		"info":    object{"title": "Eveable", "version": "1", "license": object{"name": "MIT", "identifier": "MIT"}},
		"servers": []object{{"url": "/"}},
		"paths":   paths,
		// A local caller needs no token.
		"security": []object{{}, {"token": []string{}}},
		"components": object{
			"schemas":         known.definitions,
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
		},
	})
	return json.RawMessage(strings.ReplaceAll(string(document), `"#/$defs/`, `"#/components/schemas/`)), err
}

// schemas collects the named types that operations refer to.
type schemas struct {
	definitions jsonschema.Definitions
	types       map[string]reflect.Type
}

func (s schemas) operation(route Route) object {
	success := object{"description": http.StatusText(route.status)}
	if route.status != http.StatusNoContent {
		success["content"] = s.content(route.mediaType, route.out)
	}
	operation := object{
		"operationId": route.name, "summary": route.summary, "parameters": describeParameters(route),
		"responses": object{
			strconv.Itoa(route.status): success,
			"default":                  object{"description": "A refusal or a failure, with its cause", "content": s.content("application/json", reflect.TypeFor[web.ErrorBody]())},
		},
	}
	if route.adminsOnly {
		operation["description"] = "For admins only."
	}
	if hasBody(route.in) {
		operation["requestBody"] = object{"required": true, "content": s.content("application/json", route.in)}
	}
	return operation
}

func describeParameters(route Route) []object {
	described := []object{}
	if route.aboutSession() {
		described = append(described, object{"name": "id", "in": "path", "required": true, "description": "The session.", "schema": object{"type": "string"}})
	}
	for _, parameter := range parametersOf(route.in) {
		one := object{"name": parameter.name, "in": parameter.place, "required": parameter.place == "path", "schema": object{"type": "integer", "minimum": 0}}
		if parameter.isText() {
			one["schema"] = object{"type": "string"}
		}
		if description := parameter.field.Tag.Get("jsonschema_description"); description != "" {
			one["description"] = description
		}
		described = append(described, one)
	}
	return described
}

func (s schemas) content(mediaType string, of reflect.Type) object {
	if of == nil {
		return object{mediaType: object{}}
	}
	schema := (&jsonschema.Reflector{Anonymous: true, Namer: s.name}).ReflectFromType(of)
	maps.Copy(s.definitions, schema.Definitions)
	schema.Definitions, schema.Version = nil, ""
	return object{mediaType: object{"schema": schema}}
}

// name keeps apart types of one name from different packages.
func (s schemas) name(of reflect.Type) string {
	name := of.Name()
	if first, taken := s.types[name]; !taken {
		s.types[name] = of
	} else if first != of && name != "" {
		return path.Base(of.PkgPath()) + "." + name
	}
	return name
}
