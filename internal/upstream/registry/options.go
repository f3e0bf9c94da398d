// Package registry reads a Confluent-compatible schema registry, within its rate limit and with bounded replies.
package registry

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/tlsconfig"
	"github.com/plumbline-db/plumbline/sources"
)

// Kind is the words after CREATE CONNECTION ... TO.
const Kind = "CONFLUENT SCHEMA REGISTRY"

const (
	urlOption      = "URL"
	usernameOption = "USERNAME"
	passwordOption = "PASSWORD"
	tokenOption    = "BEARER TOKEN"
	rateOption     = "RATE LIMIT"

	idleConnections = 8
	idleTimeout     = 90 * time.Second
)

// Options declares the options that this package reads.
func Options() []sources.Option {
	return append([]sources.Option{
		{Name: urlOption, Required: true, Description: "Where the registry answers, with http:// or https://."},
		{Name: usernameOption, Type: sources.TextOrSecret, Description: "The user, or API key, for basic authentication."},
		{Name: passwordOption, Type: sources.Secret, Description: "The password, or API secret, for basic authentication."},
		{Name: tokenOption, Type: sources.Secret, Description: "The token for bearer authentication."},
		{Name: rateOption, Type: sources.Integer, Default: "40", Description: "Requests a second, over all sources on this registry."},
	}, tlsconfig.Options()...)
}

func invalid(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
}

// parseURL never quotes the text, which may hold a password.
func parseURL(text string) (*url.URL, error) {
	if strings.Contains(text, "@") {
		return nil, invalid("URL must not hold a user name or a password").
			WithHint("Give them as USERNAME 'name', PASSWORD SECRET name.")
	}
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return nil, invalid("URL is not an http or https address").WithHint("Write it as in URL 'https://registry:8081'.")
	}
	if strings.ContainsAny(text, "?#") {
		return nil, invalid("URL must not hold a query or a fragment")
	}
	return address, nil
}

// spacing is the time between two requests at the connection's rate.
func spacing(options sources.Values) (time.Duration, error) {
	rate, err := strconv.ParseInt(options.Get(rateOption), 10, 64)
	if err != nil || rate < 1 {
		return 0, invalid("%s must be at least 1", rateOption)
	}
	return time.Second / time.Duration(rate), nil
}

// bearerToken drops the line end that comes with a token read from a file.
func bearerToken(options sources.Values) string { return strings.TrimSpace(options.Get(tokenOption)) }

func authentication(options sources.Values) ([]sr.ClientOpt, error) {
	user, password, token := options.Get(usernameOption), options.Get(passwordOption), bearerToken(options)
	switch {
	case token != "" && (user != "" || password != ""):
		return nil, invalid("give either %s, or %s and %s", tokenOption, usernameOption, passwordOption)
	case strings.ContainsFunc(token, unicode.IsControl):
		return nil, invalid("%s must not hold a control character", tokenOption)
	case token != "":
		return []sr.ClientOpt{sr.BearerToken(token)}, nil
	case user == "" && password != "":
		return nil, invalid("%s needs %s", passwordOption, usernameOption)
	case strings.Contains(user, ":"):
		return nil, invalid("%s must not hold a colon", usernameOption).WithHint("Give the password as PASSWORD SECRET name.")
	case user != "":
		return []sr.ClientOpt{sr.BasicAuth(user, password)}, nil
	}
	return nil, nil
}

func newTransport(address *url.URL, options sources.Values) (*http.Transport, error) {
	mode := tlsconfig.Disable
	if address.Scheme == "https" {
		mode = tlsconfig.VerifyFull
	}
	config, err := tlsconfig.New(options, mode, "")
	if err != nil {
		return nil, err
	}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: config,
		MaxIdleConnsPerHost: idleConnections, IdleConnTimeout: idleTimeout,
	}, nil
}
