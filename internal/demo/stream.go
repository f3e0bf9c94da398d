package demo

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
)

// schemas has each topic's Avro fields, written "name type".
type schemas map[string][]string

var (
	baselines = schemas{
		"orders":        {"id long", "customer_id long", "coupon string", "placed_at long", "total int"},
		"payments":      {"id long", "order_id long", "amount long", "method string"},
		"clicks_web":    {"visitor string", "url string", "at long"},
		"clicks_mobile": {"visitor string", "screen string", "at long"},
	}
	// reviewed is a change that the demo accepts, and unreviewed are those that it leaves for the user.
	reviewed   = schemas{"orders": {"id long", "customer_id long", "coupon string", "placed_at long", "total int", "channel string"}}
	unreviewed = schemas{
		"orders":        {"id long", "customer_id long", "placed_at long", "total double", "channel string", "currency string"},
		"clicks_mobile": {"visitor string", "screen string", "at long", "app_version string"},
	}
)

// A stream stands in for a Kafka broker and a schema registry, both on loopback.
type stream struct {
	broker      *kfake.Cluster
	registry    *srfake.Registry
	web         *http.Server
	registryURL string
}

func startStream() (*stream, error) {
	broker, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(3, slices.Sorted(maps.Keys(baselines))...))
	if err != nil {
		return nil, fmt.Errorf("starting the stand-in broker: %w", err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		broker.Close()
		return nil, fmt.Errorf("starting the stand-in registry: %w", err)
	}
	s := &stream{broker: broker, registry: srfake.NewRegistry(), registryURL: "http://" + listener.Addr().String()}
	s.web = &http.Server{Handler: s.registry.Handler(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.web.Serve(listener) }() // a failure shows as stalled sources
	return s, nil
}

func (s *stream) close() {
	_ = s.web.Close()
	s.broker.Close()
}

func (s *stream) connectionsSQL() string {
	return "CREATE CONNECTION broker TO KAFKA (BROKER " + lex.QuoteString(s.broker.ListenAddrs()[0]) + ", SECURITY PROTOCOL PLAINTEXT);\n" +
		"CREATE CONNECTION registry TO CONFLUENT SCHEMA REGISTRY (URL " + lex.QuoteString(s.registryURL) + ");\n"
}

// register adds a version to each topic's value subject.
func (s *stream) register(versions schemas) error {
	for _, topic := range slices.Sorted(maps.Keys(versions)) {
		var fields []string
		for _, field := range versions[topic] {
			name, kind, _ := strings.Cut(field, " ")
			fields = append(fields, fmt.Sprintf(`{"name": %q, "type": %q}`, name, kind))
		}
		text := fmt.Sprintf(`{"type": "record", "name": %q, "fields": [%s]}`, topic, strings.Join(fields, ", "))
		if _, _, err := s.registry.RegisterSchema(topic+"-value", sr.Schema{Schema: text}); err != nil {
			return err
		}
	}
	return nil
}
