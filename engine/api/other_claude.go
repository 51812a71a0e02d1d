package api

// ForOtherClaude is why a message waits while its conversation is open in another Claude too.
const ForOtherClaude Reason = "other_claude"
