package find

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"cmt/snapshot"
)

// ownersOfHost finds whose the host in text is, where no object spells it that
// way: as it is copied from a log, with a port, or as the cluster's DNS has it.
func ownersOfHost(ctx context.Context, r snapshot.Reader, text string, namespaces []string) ([]Hit, error) {
	host := hostOf(text)
	address, notAddress := netip.ParseAddr(host)
	if notAddress == nil {
		address = address.Unmap()
		host = address.String()
	}
	if host != text && strings.ContainsAny(host, ".:") {
		s := search{needle: newNeedle(host)}
		err := s.searchObjects(ctx, r, namespaces)
		owners := slices.DeleteFunc(s.hits, func(hit Hit) bool { return !isOwner(hit) || !strings.EqualFold(hit.Value, host) })
		if err != nil || len(owners) > 0 {
			return owners, err
		}
	}
	if notAddress == nil {
		return nodesWithRange(ctx, r, address)
	}
	return servicesNamed(ctx, r, host, namespaces)
}

// hostOf strips text of a URL's other parts, or of a port.
func hostOf(text string) string {
	if u, err := url.Parse(text); err == nil && u.Host != "" {
		text = u.Hostname()
	} else if host, _, err := net.SplitHostPort(text); err == nil {
		text = host
	}
	return strings.Trim(text, "[].")
}

// nodesWithRange finds the node that gives out an address, which is all that is
// left to tell of a pod that is gone.
func nodesWithRange(ctx context.Context, r snapshot.Reader, address netip.Addr) ([]Hit, error) {
	var hits []Hit
	for node, err := range snapshot.Objects(ctx, r, snapshot.Query{Kind: snapshot.NodeKind}, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		// The first of podCIDRs is podCIDR, and only dual stack has a second.
		for field, path := range map[string]string{"spec.podCIDR": "spec.podCIDR", "spec.podCIDRs[1]": "spec.podCIDRs.1"} {
			if prefix, err := netip.ParsePrefix(node.Get(path).Str); err == nil && prefix.Contains(address) {
				hits = append(hits, Hit{Where: AsOwner, Object: node.Ref, Field: field, Value: prefix.String()})
			}
		}
	}
	return hits, nil
}

// servicesNamed finds the Service in SERVICE.NAMESPACE, or in
// [POD.]SERVICE.NAMESPACE.svc with or without the cluster's domain.
func servicesNamed(ctx context.Context, r snapshot.Reader, host string, namespaces []string) ([]Hit, error) {
	labels := strings.Split(host, ".")
	end := slices.Index(labels, "svc")
	if len(labels) == 2 {
		end = 2
	}
	if end < 2 || labels[end-2] == "" || len(namespaces) > 0 && !slices.Contains(namespaces, labels[end-1]) {
		return nil, nil
	}
	services, err := r.List(ctx, snapshot.Query{Kind: snapshot.ServiceKind, Namespaces: labels[end-1 : end], Name: labels[end-2]})
	var hits []Hit
	for _, service := range services {
		hits = append(hits, Hit{Where: AsOwner, Object: service.Ref, Field: "metadata.name", Value: service.Name})
	}
	return hits, err
}
