package registry

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/plumbline-db/plumbline/internal/upstream/limit"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	// attempts bounds how often one request is sent to a registry that answers 429.
	attempts = 5
	// pageSize is how many subjects are asked for at once, and maxSubjects how many in all.
	pageSize    = 1000
	maxSubjects = 200_000
)

// ErrNotFound is the registry's own word that a subject or a version does not exist. Any other 404 is a failure.
var ErrNotFound = errors.New("not registered")

// A Client reads one registry through one connection. It is safe for concurrent use, and its errors are for users.
type Client struct {
	api       *sr.Client
	transport *http.Transport
	address   string
	secrets   []string
	spacing   time.Duration
	gate      *gate
	leaveGate func()
}

// Open returns a client, or rejects options that cannot be right. It does not use the network.
func Open(connection sources.Connection) (*Client, error) {
	options := connection.Options
	address, err := parseURL(options.Get(urlOption))
	if err != nil {
		return nil, err
	}
	c := &Client{address: address.String(), secrets: secretForms(options)}
	if c.spacing, err = spacing(options); err != nil {
		return nil, err
	}
	if c.transport, err = newTransport(address, options); err != nil {
		return nil, err
	}
	opts, err := authentication(options)
	if err != nil {
		return nil, err
	}
	// A redirect would take the credentials, or the request, somewhere that the user did not name.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	web := &http.Client{Transport: guard{c}, CheckRedirect: stay}
	if c.api, err = sr.NewClient(append(opts, sr.URLs(c.address), sr.HTTPClient(web), sr.UserAgent("plumbline"))...); err != nil {
		return nil, err
	}
	c.gate, c.leaveGate, err = gates.Acquire(sources.Connection{ID: strings.ToLower(address.Host)})
	return c, err
}

// Close frees the client's sockets.
func (c *Client) Close() {
	c.transport.CloseIdleConnections()
	c.leaveGate()
}

// A Schema is one version of a subject.
type Schema struct {
	Version int    `json:"version"`
	ID      int    `json:"id"`
	GUID    string `json:"guid"`
	// Format is AVRO, PROTOBUF, JSON, or the name of a registry's plug-in.
	Format     string      `json:"schemaType"`
	Text       string      `json:"schema"`
	References []Reference `json:"references"`
}

// A Reference points to a schema that another one uses under Name.
type Reference struct {
	Name    string `json:"name"`
	Subject string `json:"subject"`
	Version int    `json:"version"`
}

// Latest returns the subject's newest version that is not deleted, or ErrNotFound.
func (c *Client) Latest(ctx context.Context, waiter Waiter, subject string) (Schema, error) {
	return c.schema(ctx, waiter, subject, "latest")
}

// Version returns one version even if it is soft-deleted, since references to it still hold, or ErrNotFound.
func (c *Client) Version(ctx context.Context, waiter Waiter, subject string, version int) (Schema, error) {
	if version < 1 {
		return c.Latest(ctx, waiter, subject)
	}
	return c.schema(sr.WithParams(ctx, sr.ShowDeleted), waiter, subject, strconv.Itoa(version))
}

func (c *Client) schema(ctx context.Context, waiter Waiter, subject, version string) (Schema, error) {
	if subject == "" || subject == "." || subject == ".." { // these would name another path
		return Schema{}, ErrNotFound
	}
	var schema Schema
	err := c.send(ctx, waiter, func() error {
		return c.api.Do(ctx, http.MethodGet, "/subjects/"+url.PathEscape(subject)+"/versions/"+version, nil, &schema)
	})
	switch {
	case isNotFound(err):
		return Schema{}, ErrNotFound
	case err == nil && schema.Version == 0:
		err = errNotARegistry
	case schema.Format == "":
		schema.Format = "AVRO"
	}
	return schema, c.explain(err, subject)
}

// Subjects returns the subjects that start with prefix, of those that the user may see.
func (c *Client) Subjects(ctx context.Context, waiter Waiter, prefix string) ([]string, error) {
	var subjects []string
	seen := map[string]bool{}
	for len(seen) < maxSubjects {
		page, err := c.page(ctx, waiter, sr.SubjectPrefix(prefix), sr.Offset(len(seen)), sr.Limit(pageSize))
		if err != nil {
			return nil, c.explain(err, "")
		}
		before := len(seen)
		for _, subject := range page {
			if !seen[subject] && strings.HasPrefix(subject, prefix) {
				subjects = append(subjects, subject)
			}
			seen[subject] = true
		}
		// A registry that knows no paging sends everything, each time.
		if len(page) != pageSize || len(seen) == before {
			return subjects, nil
		}
	}
	return nil, c.explain(errTooManySubjects, "")
}

// Validate makes one request that needs a login.
func (c *Client) Validate(ctx context.Context) error {
	_, err := c.page(ctx, sources.Request{}, sr.Limit(1))
	return c.explain(err, "")
}

func (c *Client) page(ctx context.Context, waiter Waiter, params ...sr.Param) (subjects []string, err error) {
	err = c.send(ctx, waiter, func() (err error) {
		subjects, err = c.api.Subjects(sr.WithParams(ctx, params...))
		return err
	})
	return subjects, err
}

// send makes a request when the gate allows, and again if the answer is 429.
func (c *Client) send(ctx context.Context, waiter Waiter, request func() error) error {
	for range attempts {
		if err := c.gate.pass(ctx, waiter, c.spacing); err != nil {
			return err
		}
		var refusal *sr.ResponseError
		if err := request(); !errors.As(err, &refusal) || refusal.StatusCode != http.StatusTooManyRequests {
			return err
		}
	}
	return errRateLimited
}

// A guard does what the library cannot: it bounds a reply, and reads Retry-After.
type guard struct{ client *Client }

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := g.client.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusTooManyRequests {
		now := time.Now()
		g.client.gate.closeFor(now, retryAfter(response.Header, now))
	}
	response.Body = http.MaxBytesReader(nil, response.Body, limit.RegistryReply.Load())
	return response, nil
}
