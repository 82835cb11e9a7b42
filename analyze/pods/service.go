package pods

import (
	"cmp"
	"context"
	"net"
	"slices"

	"github.com/tidwall/gjson"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/snapshot"
)

func behindServices(ctx context.Context, r snapshot.Reader, targets []snapshot.Entry) ([]snapshot.Pod, error) {
	return choose(ctx, r, targets, func(service snapshot.Object, neighbours *Index) ([]snapshot.Pod, error) {
		if SelectorOf(service) != nil || service.Get("spec.type").Str == "ExternalName" {
			return selected(service, neighbours)
		}
		return behindEndpoints(ctx, r, service.Ref)
	})
}

// behindEndpoints finds the pods of a Service whose endpoints someone else
// manages. These may be in any namespace, and named only by their address.
func behindEndpoints(ctx context.Context, r snapshot.Reader, service snapshot.Ref) ([]snapshot.Pod, error) {
	endpoints, err := endpointsOf(ctx, r, service)
	if err != nil {
		return nil, err
	}
	var found []snapshot.Pod
	for _, e := range endpoints {
		matching, err := e.pods(ctx, r, service.Namespace)
		if err != nil {
			return nil, err
		}
		found = append(found, matching...)
	}
	return found, nil
}

// An endpoint is one backend of an EndpointSlice or of an Endpoints object.
type endpoint struct {
	address string
	target  gjson.Result
}

// endpointsOf reads a Service's slices, or in a source without them, its Endpoints.
func endpointsOf(ctx context.Context, r snapshot.Reader, service snapshot.Ref) ([]endpoint, error) {
	var endpoints []endpoint
	q := snapshot.Query{
		Kind: snapshot.EndpointSliceKind, Namespaces: []string{service.Namespace},
		Labels: labels.SelectorFromValidatedSet(labels.Set{discoveryv1.LabelServiceName: service.Name}),
	}
	for slice, err := range snapshot.Objects(ctx, r, q, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		for _, e := range slice.Get("endpoints").Array() {
			endpoints = append(endpoints, endpoint{e.Get("addresses.0").Str, e.Get("targetRef")})
		}
	}
	if len(endpoints) > 0 {
		return endpoints, nil
	}
	q = snapshot.Query{Kind: snapshot.EndpointsKind, Namespaces: q.Namespaces, Name: service.Name}
	for o, err := range snapshot.Objects(ctx, r, q, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		for _, subset := range o.Get("subsets").Array() {
			for _, e := range slices.Concat(subset.Get("addresses").Array(), subset.Get("notReadyAddresses").Array()) {
				endpoints = append(endpoints, endpoint{e.Get("ip").Str, e.Get("targetRef")})
			}
		}
	}
	return endpoints, nil
}

func (e endpoint) pods(ctx context.Context, r snapshot.Reader, namespace string) ([]snapshot.Pod, error) {
	if name := e.target.Get("name").Str; name != "" {
		if e.target.Get("kind").Str != snapshot.PodKind.Kind {
			return nil, nil
		}
		return r.Pods(ctx, snapshot.Query{Namespaces: []string{cmp.Or(e.target.Get("namespace").Str, namespace)}, Name: name}, nil)
	}
	if net.ParseIP(e.address) == nil {
		return nil, nil
	}
	// A finished pod has given up its address, and one that several pods have
	// is their node's.
	holders, err := r.Pods(ctx, snapshot.Query{}, fields.OneTermEqualSelector("status.podIP", e.address))
	if holders = slices.DeleteFunc(holders, snapshot.Pod.Finished); len(holders) != 1 {
		return nil, err
	}
	return holders, err
}
