package web

// MaxJSONDepth is how deeply a body's objects and lists may nest.
const MaxJSONDepth = 64

// tooDeep looks at a body before anything recurses into it. What is not JSON is left for the parser to refuse.
func tooDeep(body []byte) bool {
	depth, inString := 0, false
	for i := 0; i < len(body) && depth <= MaxJSONDepth; i++ {
		switch c := body[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > MaxJSONDepth
}
