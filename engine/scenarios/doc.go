// Package scenarios tests Kaiwu as a user meets it: the kaiwu executable, the real Claude Code
// and a real terminal host. Only the model is scripted, and what it received is the ground truth.
//
// Tests named TestCompat… must also pass on older versions of Claude Code:
//
//	KAIWU_TEST_CLAUDE=PATH go test ./engine/scenarios -run Compat
//
// KAIWU_TEST_HOST chooses the host. Benchmarks take one sample for each iteration:
//
//	go test ./engine/scenarios -run '^$' -bench . -benchtime 30x
package scenarios
