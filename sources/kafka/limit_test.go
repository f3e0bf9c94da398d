package kafka_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/upstream/limit"
	"github.com/plumbline-db/plumbline/sources"
)

// The limit is the process's, so this test is not parallel.
func TestAnAnswerBeyondTheLimitFailsTheCheck(t *testing.T) {
	f := newSerialFixture(t)
	defer limit.Reply.Store(limit.Reply.Swap(4 << 10))
	f.source.Options = sources.Values{"TOPIC PATTERN": {"clicks"}}
	f.mustCreate()
	f.broker.AddTopics(t, longNames(30)...)
	testserver.Await(t, "the check to fail", func() bool {
		_, err := f.check()
		if err != nil {
			expectError(t, err, "--max-upstream-reply")
		}
		return err != nil
	})
}

func longNames(n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf("%0200d", i))
	}
	return names
}

func TestAPanicInALookUpFailsTheCheck(t *testing.T) {
	f := newFixture(t)
	f.source.Value.Registry.Options["RATE LIMIT"] = []string{"1"}
	f.mustCreate()
	_, err := f.checker.Check(t.Context(), sources.Request{Baseline: f.baseline, OnWait: func(time.Duration) { panic("a bug") }})
	expectError(t, err, "the checker failed unexpectedly")
}
