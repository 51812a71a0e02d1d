// Package process starts, finds and ends processes the same way on every system.
package process
