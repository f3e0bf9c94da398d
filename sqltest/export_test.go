package sqltest

// Extensions lets the external tests name upstreams, variables and commands.
type Extensions = extensions

// With returns the options with those extensions.
func (o Options) With(e Extensions) Options {
	o.extensions = e
	return o
}
