package store

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
)

// Tenants implements [snapshot.Reader].
func (s *Snapshot) Tenants(ctx context.Context) ([]snapshot.Tenant, error) {
	current, err := derivedIsCurrent(ctx, s.db)
	if err != nil {
		return nil, s.db.explain(err)
	}
	if current {
		tenants, err := s.storedTenants(ctx)
		return tenants, s.vouch(ctx, err)
	}
	pods, err := s.Pods(ctx, snapshot.Query{}, nil)
	var tenants []snapshot.Tenant
	for _, p := range pods {
		if !p.Finished() {
			tenants = append(tenants, snapshot.Tenant{Node: p.Node, Namespace: p.Namespace, Demand: p.Demand})
		}
	}
	return tenants, err
}

type tenantRow struct {
	node              string
	namespace, demand int64
}

func (s *Snapshot) storedTenants(ctx context.Context) ([]snapshot.Tenant, error) {
	rows := make([]tenantRow, 0, s.room(snapshot.Query{Kind: snapshot.PodKind}))
	var row tenantRow
	// CROSS JOIN has SQLite go through both tables in their own order.
	query := stmt("SELECT node, namespace, demand FROM pod p CROSS JOIN version v ON v.id = p.id WHERE "+inSnapshot, s.Number)
	query.and("phase != ? AND phase != ?", corev1.PodSucceeded, corev1.PodFailed)
	err := query.each(ctx, s.db, func() error {
		rows = append(rows, row)
		return nil
	}, &row.node, &row.namespace, &row.demand)
	if err != nil {
		return nil, err
	}
	namespaces, err := lookUp(ctx, s.db, "namespace", rows, func(r *tenantRow) int64 { return r.namespace }, verbatim)
	if err != nil {
		return nil, err
	}
	demands, err := lookUp(ctx, s.db, "pod_demand", rows, func(r *tenantRow) int64 { return r.demand }, parseJSON[snapshot.Demand])
	tenants := make([]snapshot.Tenant, len(rows))
	for i, r := range rows {
		tenants[i] = snapshot.Tenant{Node: r.node, Namespace: namespaces[r.namespace], Demand: demands[r.demand]}
	}
	return tenants, err
}
