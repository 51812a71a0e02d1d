package main

import "os"

// become runs the program as a child, since Windows cannot replace a process.
func become(argv, env []string) error { return runChild(argv, env, os.Stderr) }
