package kafka_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
	"github.com/plumbline-db/plumbline/sources"
	"github.com/plumbline-db/plumbline/sources/kafka"
)

var avro = fakekafka.Avro

// A fixture is a cluster with the topic clicks, a registry with clicks-value, and a source over them.
type fixture struct {
	*testing.T
	broker   *fakekafka.Broker
	registry *fakekafka.Registry
	source   sources.Source
	checker  sources.Checker
	baseline *sources.Schema
}

func newFixture(t *testing.T, opts ...kfake.Opt) *fixture {
	t.Helper()
	t.Parallel()
	return newSerialFixture(t, opts...)
}

func newSerialFixture(t *testing.T, opts ...kfake.Opt) *fixture {
	t.Helper()
	f := &fixture{T: t, broker: fakekafka.StartBroker(t, opts...), registry: fakekafka.StartRegistry(t, nil)}
	f.broker.AddTopics(t, "clicks")
	f.registry.Register(t, "clicks-value", avro("id long"))
	f.source = sources.Source{
		Connection: sources.Connection{ID: t.Name(), Options: sources.Values{"BROKER": {f.broker.Addr()}, "SECURITY PROTOCOL": {"PLAINTEXT"}}},
		Options:    sources.Values{"TOPIC": {"clicks"}},
		Scope:      sources.Scope{All: true},
	}
	f.format(nil)
	return f
}

// format gives the source a bare FORMAT AVRO with these options.
func (f *fixture) format(options sources.Values) {
	registry := sources.Connection{ID: f.Name(), Options: sources.Values{"URL": {f.registry.URL}, "RATE LIMIT": {"10000"}}}
	f.source.Key = &sources.Format{Name: "AVRO", Registry: registry, Options: options, Implied: true}
	f.source.Value = &sources.Format{Name: "AVRO", Registry: registry, Options: options}
}

// create does as CREATE SOURCE does.
func (f *fixture) create() error {
	checker, err := kafka.Adapter().Open(f.source)
	if err != nil {
		return err
	}
	f.Cleanup(func() { _ = checker.Close() })
	f.checker, f.baseline = checker, nil
	schema, err := f.check()
	f.baseline = &schema
	return err
}

func (f *fixture) mustCreate() {
	f.Helper()
	if err := f.create(); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) check() (sources.Schema, error) {
	return f.checker.Check(f.Context(), sources.Request{Baseline: f.baseline})
}

// expect checks, and compares the changes, each as "object kind column severity".
func (f *fixture) expect(want ...string) {
	f.Helper()
	schema, err := f.check()
	if err != nil {
		f.Fatal(err)
	}
	var got []string
	for _, c := range sources.Compare(*f.baseline, schema) {
		got = append(got, strings.Join(strings.Fields(fmt.Sprintln(c.Object, c.Kind, c.Column, c.Severity)), " "))
	}
	if strings.Join(got, "; ") != strings.Join(want, "; ") {
		f.Fatalf("got changes %q, want %q", got, want)
	}
}

func (f *fixture) expectFailure(want string) {
	f.Helper()
	_, err := f.check()
	expectError(f.T, err, want)
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want %q", err, want)
	}
}

// A tally adds up a follower's events, by subsource.
type tally struct {
	events, hints   int
	messages, bytes int64
	offsets         map[string][2]int64
	err             error
}

// follow starts the follower, and returns a function that waits for a condition.
func (f *fixture) follow() (await func(what string, holds func(*tally) bool)) {
	f.Helper()
	var mu sync.Mutex
	var running sync.WaitGroup
	seen := tally{offsets: map[string][2]int64{}}
	ctx, stop := context.WithCancel(f.Context())
	f.Cleanup(func() { stop(); running.Wait() })
	running.Go(func() {
		err := f.checker.(sources.Follower).Follow(ctx, func(event sources.Event) {
			mu.Lock()
			defer mu.Unlock()
			seen.events, seen.messages, seen.bytes = seen.events+1, seen.messages+event.Messages, seen.bytes+event.Bytes
			if event.Hint {
				seen.hints++
			}
			if event.HasOffsets {
				seen.offsets[event.Table.Name] = [2]int64{event.Known, event.Committed}
			}
		})
		mu.Lock()
		defer mu.Unlock()
		seen.err = err
	})
	await = func(what string, holds func(*tally) bool) {
		f.Helper()
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
			mu.Lock()
			done, failed, state := holds(&seen), seen.err != nil, fmt.Sprintf("%+v %v", seen, seen.err)
			mu.Unlock()
			if done {
				return
			}
			if failed || time.Now().After(deadline) {
				f.Fatalf("gave up waiting for %s: %s", what, state)
			}
		}
	}
	await("the first event", func(seen *tally) bool { return seen.events > 0 })
	return await
}
