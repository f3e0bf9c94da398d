package registry

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/netcause"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	subjectNotFound = 40401
	versionNotFound = 40402

	urlHint = "Check that the connection's URL is the registry's own."
)

var (
	errNotARegistry    = errors.New("the answer is not a schema registry's")
	errTooManySubjects = fmt.Errorf("it lists more than %d subjects", maxSubjects)
)

func isNotFound(err error) bool {
	var refusal *sr.ResponseError
	return errors.As(err, &refusal) && refusal.StatusCode == http.StatusNotFound &&
		(refusal.ErrorCode == subjectNotFound || refusal.ErrorCode == versionNotFound)
}

// explain words an error for users, the same each time that the same thing goes wrong. subject may be empty.
func (c *Client) explain(err error, subject string) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	var refusal *sr.ResponseError
	var tooLarge *http.MaxBytesError
	var syntax *json.SyntaxError
	var shape *json.UnmarshalTypeError
	var dialing *url.Error
	switch {
	case errors.As(err, &refusal):
		return c.explainRefusal(refusal, subject)
	case errors.Is(err, errRateLimited):
		return c.failure("%v", err).WithHint("Lower the connection's RATE LIMIT, or check less often.")
	case errors.As(err, &tooLarge):
		return c.failure("the answer%s is larger than %g MiB", about(subject), float64(tooLarge.Limit)/(1<<20)).
			WithHint("The server's --max-registry-reply allows more.")
	case errors.As(err, &syntax), errors.As(err, &shape), errors.Is(err, errNotARegistry):
		return c.failure("%v", errNotARegistry).WithHint(urlHint)
	case errors.As(err, &dialing):
		return sqlerr.New(sqlerr.UnableToConnect, "could not connect to the schema registry at %s: %s", c.address,
			c.scrub(netcause.Describe(dialing.Err))).
			WithHint("Check the connection's URL and SSL options, and that the registry is running.")
	}
	return c.failure("%s", c.scrub(netcause.Describe(err)))
}

func (c *Client) explainRefusal(refusal *sr.ResponseError, subject string) error {
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", refusal.StatusCode, http.StatusText(refusal.StatusCode)))
	switch {
	case refusal.StatusCode == http.StatusUnauthorized:
		return sqlerr.New(sqlerr.UnableToConnect, "could not connect to the schema registry at %s: authentication failed (%s)", c.address, status).
			WithHint("Check the connection's USERNAME and PASSWORD, or its BEARER TOKEN.")
	case refusal.StatusCode == http.StatusForbidden:
		return c.failure("permission denied%s (%s)", about(subject), status).WithHint("The user needs to read the source's subjects.")
	case refusal.ErrorCode != 0:
		return c.failure("%s%s", status, about(subject)).WithDetail("Error %d: %.200s", refusal.ErrorCode, c.scrub(refusal.Message))
	case refusal.StatusCode < http.StatusInternalServerError:
		return c.failure("%s", status).WithHint(urlHint + " Redirects are not followed.")
	}
	return c.failure("%s", status)
}

func (c *Client) failure(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.ConnectionFailure, "schema registry at %s: %s", c.address, fmt.Sprintf(format, args...))
}

func about(subject string) string {
	if subject == "" {
		return ""
	}
	return fmt.Sprintf(" for subject %q", subject)
}

// secretForms lists the credentials as a server that echoes a request would show them.
func secretForms(options sources.Values) []string {
	if token := bearerToken(options); token != "" {
		return []string{token}
	}
	if password := options.Get(passwordOption); password != "" {
		return []string{base64.StdEncoding.EncodeToString([]byte(options.Get(usernameOption) + ":" + password)), password}
	}
	return nil
}

func (c *Client) scrub(text string) string {
	for _, secret := range c.secrets {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	return text
}
