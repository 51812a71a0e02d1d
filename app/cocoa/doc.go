// Package cocoa calls macOS's frameworks without C, so that the code which uses it can be checked on any system.
package cocoa
