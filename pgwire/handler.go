// Package pgwire serves version 3.0 of PostgreSQL's wire protocol. It owns framing, TLS, authentication, cancellation
// and the order of messages, and knows no SQL: a [Handler] decides who gets in and opens a [Session] for each client.
package pgwire

import "context"

// Handler admits clients. Its methods are called from many goroutines at once.
type Handler interface {
	// Credentials says how the client must prove who it is. An error refuses the client outright, so it must not
	// depend on whether the user exists.
	Credentials(c *Conn) (Credentials, error)

	// Open starts the session of a client that has authenticated. It should report the session's settings with
	// [Conn.WriteParameter].
	Open(c *Conn) (Session, error)
}

// Credentials is what a client is checked against. The zero value admits nobody.
type Credentials struct {
	// Trust admits the client without a password.
	Trust bool

	// Verifier is the user's SCRAM-SHA-256 verifier as PostgreSQL stores it. When it is empty, the client goes through
	// the same exchange and fails as it would with a wrong password.
	Verifier string

	// DecoySeed is a secret from which the salts shown for unknown users are derived. Without one they change at each
	// restart, which tells a patient observer that those users do not exist.
	DecoySeed []byte
}

// Session answers one client, by writing to its [Conn]. Its methods are called from one goroutine.
//
// A context ends when the client cancels or disconnects, or the connection is terminated; its cause is an [*Error].
// A returned error is sent to the client, and so is a panic, as an internal error.
type Session interface {
	// Query runs a script of the simple protocol, and writes each statement's result.
	Query(ctx context.Context, script string) error

	// Parse prepares a statement. A parameter type of zero is to be inferred.
	Parse(ctx context.Context, name, text string, parameterTypes []uint32) error

	// Bind makes a portal from a prepared statement.
	Bind(ctx context.Context, b Binding) error

	// Describe returns the shape of a prepared statement or a portal.
	Describe(ctx context.Context, kind Object, name string) (Description, error)

	// Execute runs a portal and writes its rows, but not their description. If limit is positive and that many rows
	// were written, it reports that the portal is suspended instead of writing a command tag.
	Execute(ctx context.Context, portal string, limit int) (suspended bool, err error)

	// Release drops a prepared statement or a portal, if it exists.
	Release(kind Object, name string)

	// Sync ends a group of extended-protocol messages.
	Sync(ctx context.Context) error

	// Abort is called after every error, whether or not the session raised it.
	Abort()

	// Ready is called last in each round trip, and returns the state of the transaction.
	Ready() TxStatus

	// Close frees what the session holds. It is called exactly once.
	Close()
}

// Object is a kind of thing that the extended protocol names.
type Object byte

// The kinds of object.
const (
	Statement Object = 'S'
	Portal    Object = 'P'
)

// TxStatus is the state of a session's transaction.
type TxStatus byte

// The states of a transaction.
const (
	TxIdle   TxStatus = 'I'
	TxOpen   TxStatus = 'T'
	TxFailed TxStatus = 'E'
)

// Binding is a request to make a portal. Its slices are valid only during the call that receives it.
type Binding struct {
	Portal           string
	Statement        string
	Parameters       [][]byte // nil is NULL
	ParameterFormats Formats
	ResultFormats    Formats
}

// Formats lists format codes as clients send them: none means text, one applies to every value, and otherwise there is
// one for each value. A session only sees the codes 0 (text) and 1 (binary).
type Formats []int16

// Binary reports whether value i is in the binary format.
func (f Formats) Binary(i int) bool {
	if len(f) == 1 {
		i = 0
	}
	return i < len(f) && f[i] == 1
}

// Description is the shape of a prepared statement or a portal.
type Description struct {
	ParameterTypes []uint32 // ignored for a portal
	ReturnsRows    bool
	Columns        []Column
}

// Column describes one column of a result.
type Column struct {
	Name     string
	Table    uint32 // the oid of the relation that it comes straight from, or 0
	Number   int16  // its number in that relation, or 0
	Type     uint32
	Size     int16 // negative for a type of varying length
	Modifier int32 // -1 for none
	Binary   bool
}

// Notification is a message on a channel that the client listens to.
type Notification struct {
	Sender  uint32 // the id of the connection that sent it, or 0
	Channel string
	Payload string
}
