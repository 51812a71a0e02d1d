// Command racy has a data race, for the test of the kit's own check.
package main

func main() {
	count, done := 0, make(chan struct{})
	go func() {
		count++
		close(done)
	}()
	count++
	<-done
}
