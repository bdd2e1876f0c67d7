package channel

// The ways in which mail is protected.
const (
	ImplicitTLS = implicitTLS
	StartTLS    = startTLS
	Unprotected = unprotected
)

// Security is the way that the host and port call for.
func (m MailServer) Security() security { return m.security() }

// Force overrides it.
func (m *MailServer) Force(way security) { m.forced = way }
