package cockroach

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/plumbline-db/plumbline/conformance"
)

type storeRow struct {
	Store, Node                     int64
	Locality, NodeAttrs, StoreAttrs string
	Live                            bool
	Membership                      string
}

// A dead node keeps its status, but drops out of gossip.
const storesQuery = `
	SELECT s.store_id, s.node_id, coalesce(n.locality, g.locality, ''), coalesce(n.attrs::text, g.attrs::text, '[]'),
		coalesce(s.attrs::text, '[]'), coalesce(g.is_live, false), coalesce(l.membership, 'active')
	FROM crdb_internal.kv_store_status AS s
	LEFT JOIN crdb_internal.kv_node_status AS n ON n.node_id = s.node_id
	LEFT JOIN crdb_internal.gossip_nodes AS g ON g.node_id = s.node_id
	LEFT JOIN crdb_internal.kv_node_liveness AS l ON l.node_id = s.node_id
	ORDER BY s.store_id`

func (r *reader) readStores(ctx context.Context) error {
	return each(ctx, r, storesQuery, func(row storeRow) error {
		store := conformance.Store{ID: row.Store, Node: row.Node, Live: row.Live, Leaving: row.Membership != "active"}
		var err error
		if store.Locality, err = conformance.ParseLocality(row.Locality); err != nil {
			return fmt.Errorf("node %d: %w", row.Node, err)
		}
		for _, list := range []string{row.NodeAttrs, row.StoreAttrs} {
			var attributes []string
			if err := json.Unmarshal([]byte(list), &attributes); err != nil {
				return fmt.Errorf("the attributes of store %d: %w", row.Store, err)
			}
			store.Attributes = append(store.Attributes, attributes...)
		}
		r.Stores = append(r.Stores, store)
		return nil
	})
}
