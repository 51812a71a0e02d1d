package main

import (
	"os"
	"strings"

	"kaiwu/engine/api"
)

// explainDisplay is deferred. It makes an error of the panic with which Fyne answers a display that GLFW cannot open.
// Only GLFW's own attempt can tell: a display may be named and yet be gone, or refuse this user.
func explainDisplay(err *error) {
	failure := recover()
	if cause, is := failure.(error); is && strings.HasPrefix(cause.Error(), "NotInitialized") {
		*err = api.Code("desktop.error.display_not_opened").With(api.Args{Value: os.Getenv("DISPLAY")})
	} else if failure != nil {
		panic(failure)
	}
}
