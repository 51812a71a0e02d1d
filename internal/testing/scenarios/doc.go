// Package scenarios tests Kaiwu as a user meets it: the kaiwu executable, the real Claude Code
// and a real terminal host. Only the model is scripted, and what it received is the ground truth.
//
// Tests named TestCompat… must also pass on older versions of Claude Code:
//
//	KAIWU_TEST_CLAUDE=PATH go test ./internal/testing/scenarios -run Compat
//
// Those and the ones named TestContract… are the main scenarios. KAIWU_TEST_HOME=lived-in runs them in a home
// with a subscription, a launcher, slow hooks and other keys (see claudetest.World.LiveIn), and KAIWU_TEST_RACE=1
// against a Kaiwu that is built with the race detector. KAIWU_TEST_HOST chooses the host.
//
// A scenario fails at its end if the model got a message that it did not account for, with World.Expect or World.Take.
//
// Benchmarks take one sample for each iteration:
//
//	go test ./internal/testing/scenarios -run '^$' -bench . -benchtime 30x
package scenarios
