package sqltest

import (
	"context"
	"regexp"
	"strconv"
	"time"
)

// A directive is a record of one line.
type directive struct {
	usage string
	args  *regexp.Regexp
	run   func(ctx context.Context, r *runner, args []string) error
}

var directives = map[string]directive{
	"halt":           {"halt", regexp.MustCompile(`^$`), halt},
	"hash-threshold": {"hash-threshold N", regexp.MustCompile(`^\d+$`), setHashThreshold},
	"sleep":          {"sleep DURATION", regexp.MustCompile(`^([\d.]+(ms|s|m))+$`), sleep},
	"connect":        {"connect NAME [URL]", regexp.MustCompile(`^\S+( \S+)?$`), connect},
}

func halt(_ context.Context, r *runner, _ []string) error {
	r.halted = true
	return nil
}

func setHashThreshold(_ context.Context, r *runner, args []string) (err error) {
	r.hashThreshold, err = strconv.Atoi(args[0])
	return err
}

func sleep(ctx context.Context, _ *runner, args []string) error {
	duration, err := time.ParseDuration(args[0])
	if err != nil {
		return err
	}
	return pause(ctx, duration)
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}

// connect opens a new session in place of any that had its name.
func connect(ctx context.Context, r *runner, args []string) error {
	name := args[0]
	r.sessions.close(name)
	if len(args) > 1 {
		r.sessions.urls[name] = args[1]
	} else if _, known := r.sessions.urls[name]; !known {
		r.sessions.urls[name] = r.options.URL
	}
	_, err := r.sessions.get(ctx, name)
	return err
}
