// Package soak sends many messages over every host and runtime while it kills and freezes
// Kaiwu's processes, and checks that nothing is lost. `make soak` runs the long form.
package soak
