// Package system connects the windows that GLFW makes to the input method of X11, Windows or macOS.
// On each, keys keep their order, one that the input method takes does not reach the app, and candidates appear at the caret.
//
// Start must be called once, on the main thread, before Fyne makes a window.
package system
