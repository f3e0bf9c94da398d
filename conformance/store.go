package conformance

import (
	"fmt"
	"slices"
	"strings"
)

// A Store is a place that can hold replicas.
type Store struct {
	ID int64
	// Node is the machine. A placement may use one store of each node.
	Node int64
	// Name is what messages call the store, such as "broker 3". When it is empty they use the ID.
	Name string
	// Locality is empty when it is not known. No constraint on a tier is then taken to be either met or broken.
	Locality Locality
	// Attributes are the store's and its node's, such as "ssd".
	Attributes []string
	Live       bool
	// Leaving marks a store that is being taken out of service. Its replicas count, but no placement may rely on it.
	Leaving bool
}

// A Locality says where a store is, widest tier first. Its keys are distinct.
type Locality []Tier

// A Tier is one level of a locality, such as region=oslo.
type Tier struct {
	Key, Value string
}

// ParseLocality reads "region=oslo,zone=o1". Blank text is the empty locality.
func ParseLocality(text string) (Locality, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var locality Locality
	for part := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(part, "=")
		tier := Tier{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value)}
		if tier.Key == "" || tier.Value == "" || strings.Contains(value, "=") {
			return nil, fmt.Errorf("locality %q: %q is not of the form key=value", text, part)
		}
		if slices.ContainsFunc(locality, func(t Tier) bool { return t.Key == tier.Key }) {
			return nil, fmt.Errorf("locality %q gives %q twice", text, tier.Key)
		}
		locality = append(locality, tier)
	}
	return locality, nil
}

// String is the inverse of [ParseLocality].
func (l Locality) String() string {
	parts := make([]string, len(l))
	for i, tier := range l {
		parts[i] = tier.Key + "=" + tier.Value
	}
	return strings.Join(parts, ",")
}
