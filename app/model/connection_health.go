package model

// ConnectionHealth is all that tells whether a connection works.
type ConnectionHealth struct {
	ConnectionSummary
	ForgeSetup
	Refusal InboundRefusal
}
