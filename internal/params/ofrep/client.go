// Package ofrep speaks the OpenFeature Remote Evaluation Protocol 0.3.0: as a client of the bulk endpoint, and as a
// server of both endpoints.
package ofrep

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/plumbline-db/plumbline/internal/urlsecret"
)

// BulkPath is the endpoint that evaluates every flag. That of one flag adds a slash and its key.
const BulkPath = "/ofrep/v1/evaluate/flags"

const (
	requestTimeout = 5 * time.Second
	maxReply       = 16 << 20
	// The pause after a 429 that names none, and the longest that is honoured.
	defaultPause, longestPause = 5 * time.Second, time.Hour
)

// ErrRateLimited is the error of every evaluation from a 429 until its Retry-After has passed.
var ErrRateLimited = errors.New("the service answered 429 Too Many Requests")

// A Client is safe for concurrent use.
type Client struct {
	endpoint *url.URL
	token    string
	http     *http.Client

	mu        sync.Mutex
	notBefore time.Time
}

// NewClient takes a service's base URL, or that of its bulk endpoint.
func NewClient(address, token string) (*Client, error) {
	endpoint, err := url.Parse(address)
	switch {
	case err != nil, endpoint.Host == "", endpoint.Scheme != "http" && endpoint.Scheme != "https":
		return nil, errors.New("the URL must start with http:// or https:// and a host")
	case endpoint.User != nil, urlsecret.Strays(address):
		return nil, errors.New("the URL must not hold credentials; give a token instead")
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimSuffix(endpoint.Path, "/"), BulkPath) + BulkPath
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 16
	return &Client{endpoint: endpoint, token: token, http: &http.Client{
		Transport: transport, Timeout: requestTimeout,
		// A redirect would turn the POST into a GET, or take the token elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// String returns the endpoint without its query, which may hold a key.
func (c *Client) String() string {
	return c.endpoint.Scheme + "://" + c.endpoint.Host + c.endpoint.Path
}

// Close drops idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// An Evaluation is a service's answer for one context. It is immutable.
type Evaluation struct {
	// Values has the text of each flag that has a value; a number keeps its digits.
	Values map[string]string
	// Failures says why, for each flag that gave no usable answer.
	Failures map[string]string

	etag string
}

// Evaluate asks for every flag in a context. It returns previous, which may be nil, if the service says that it holds.
func (c *Client) Evaluate(ctx context.Context, attributes Context, previous *Evaluation) (*Evaluation, error) {
	if c.paused() {
		return nil, ErrRateLimited
	}
	request, err := c.request(ctx, attributes, previous)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if failure, is := errors.AsType[*url.Error](err); is { // it would quote the whole URL
		if failure.Timeout() {
			return nil, errors.New("the service did not answer in time")
		}
		return nil, fmt.Errorf("the service cannot be reached: %w", failure.Err)
	}
	defer func() { _ = response.Body.Close() }()
	switch status := response.StatusCode; {
	case status == http.StatusOK:
		return readEvaluation(response)
	case status == http.StatusNotModified && previous != nil:
		return previous, nil
	case status == http.StatusTooManyRequests:
		c.pause(response.Header.Get("Retry-After"))
		return nil, ErrRateLimited
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return nil, fmt.Errorf("the service answered %d %s; check --parameters-token", status, http.StatusText(status))
	default:
		return nil, fmt.Errorf("the service answered %d %s", status, http.StatusText(status))
	}
}

func (c *Client) request(ctx context.Context, attributes Context, previous *Evaluation) (*http.Request, error) {
	body, err := json.Marshal(evaluationRequest{attributes})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if previous != nil && previous.etag != "" {
		request.Header.Set("If-None-Match", previous.etag)
	}
	return request, nil
}

func (c *Client) paused() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Before(c.notBefore)
}

func (c *Client) pause(retryAfter string) {
	pause := defaultPause
	if seconds, err := strconv.ParseUint(retryAfter, 10, 32); err == nil {
		pause = time.Duration(seconds) * time.Second
	} else if until, err := http.ParseTime(retryAfter); err == nil {
		pause = time.Until(until)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notBefore = time.Now().Add(min(pause, longestPause))
}

func readEvaluation(response *http.Response) (*Evaluation, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the service's answer broke off: %w", err)
	case len(body) > maxReply:
		return nil, fmt.Errorf("the service's answer is larger than %d MiB", maxReply>>20)
	}
	var bulk bulkReply
	if err := json.Unmarshal(body, &bulk); err != nil || bulk.Flags == nil {
		return nil, errors.New(`the service's answer is not JSON with a list called "flags"`)
	}
	e := &Evaluation{Values: map[string]string{}, Failures: map[string]string{}, etag: response.Header.Get("ETag")}
	for _, flag := range bulk.Flags {
		switch text, isScalar := scalarText(flag.Value); {
		case flag.Key == "" || strings.ContainsRune(flag.Key, 0):
			return nil, errors.New("the service's answer has a flag without a usable key")
		case flag.ErrorCode != "":
			e.Failures[flag.Key] = fmt.Sprintf("%.40q", flag.ErrorCode)
		case flag.Value == nil, string(flag.Value) == "null": // the caller's default
		case isScalar:
			e.Values[flag.Key] = text
		default:
			e.Failures[flag.Key] = "a value that is not text, a number or a boolean"
		}
	}
	return e, nil
}
