package catalog

import (
	"fmt"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// load indexes each durable collection while the next one is being decoded.
func (c *Catalog) load() error {
	tx := c.begin()
	tx.loading = true
	defer tx.txn.Abort()

	decoded := make(chan func(*Txn), len(c.config.Collections))
	var err error
	go func() {
		defer close(decoded)
		err = c.decodeAll(decoded)
	}()
	for insert := range decoded {
		insert(tx)
	}
	if err != nil {
		return err
	}
	if err := c.finish(tx); err != nil {
		return err
	}
	c.publish(tx)
	return nil
}

func (c *Catalog) decodeAll(decoded chan<- func(*Txn)) error {
	for _, collection := range c.config.Collections {
		if !collection.Durable() {
			continue
		}
		insert, err := collection.decode(c.config.Store)
		if err != nil {
			return fmt.Errorf("loading %s: %w", collection.Name(), err)
		}
		decoded <- insert
	}
	return nil
}

// storedForm reads what encoding/json wrote, by its rules, in one pass. It refuses a field that it does not know: writing
// the record back would lose it.
var storedForm = json.JoinOptions(
	jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false), json.RejectUnknownMembers(true))

func (c *Collection[T]) decode(store Store) (insert func(*Txn), err error) {
	var records []*T
	err = store.Load(c.name, func(key string, value []byte) error {
		record := new(T)
		if err := json.Unmarshal(value, record, storedForm); err != nil {
			return fmt.Errorf("record %q: %w", key, err)
		}
		records = append(records, record)
		return nil
	})
	return func(tx *Txn) {
		for _, record := range records {
			c.Put(tx, record)
		}
	}, err
}
