// Package cocoa calls macOS's frameworks without C, so that the code which uses it can be checked on any system.
//
// The frameworks must be loaded already. The desktop app links AppKit and UserNotifications through Fyne.
package cocoa
