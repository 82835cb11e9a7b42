package inspect

import (
	"context"
	"fmt"
	"path"

	"cmt/analyze/internal/crd"
	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A Verdict says whether something can be done with an object.
type Verdict struct {
	// Possible is nil if the snapshot does not tell.
	Possible *bool  `json:"possible"`
	Reason   string `json:"reason,omitempty"`
}

func yes(caveat string) Verdict { return Verdict{Possible: new(true), Reason: caveat} }

func no(format string, args ...any) Verdict {
	return Verdict{Possible: new(false), Reason: fmt.Sprintf(format, args...)}
}

// canExpose gives the answer of "kubectl expose".
func (in *Inspection) canExpose(o snapshot.Object) Verdict {
	switch o.GroupKind() {
	case snapshot.PodKind, snapshot.ServiceKind, snapshot.DeploymentKind, snapshot.ReplicaSetKind, snapshot.ReplicationControllerKind:
	default:
		return no("kubectl expose does not take a %s", o.Kind)
	}
	switch selector := pods.SelectorOf(o); {
	case in.Selector == nil && o.GroupKind() == snapshot.PodKind:
		return no("it has no labels to select it by")
	case in.Selector == nil:
		return no("it has no selector")
	case selector != nil && len(selector.MatchExpressions) > 0:
		return no("its selector has expressions, which a Service's cannot")
	case len(in.Ports) == 0:
		return yes("with --port, since it declares none")
	}
	return yes("")
}

// canAutoscale looks for a scale subresource, which is all that an autoscaler needs.
func canAutoscale(ctx context.Context, r snapshot.Reader, o snapshot.Object) (Verdict, error) {
	noScale := no("a %s has no scale subresource", o.Kind)
	switch o.GroupKind() {
	case snapshot.DeploymentKind, snapshot.ReplicaSetKind, snapshot.ReplicationControllerKind, snapshot.StatefulSetKind:
		return yes(""), nil
	}
	if _, builtin := catalog.Builtin().ByKind(o.GroupKind()); builtin {
		return noScale, nil
	}
	types, err := catalog.Load(ctx, r)
	if err != nil {
		return Verdict{}, err
	}
	t, _ := types.ByKind(o.GroupKind())
	switch definition, err := crd.Load(ctx, r, t); {
	case err != nil:
		return Verdict{}, err
	case definition.HasSubresource(path.Base(o.APIVersion), "scale"):
		return yes(""), nil
	case definition.Exists():
		return noScale, nil
	}
	discovery, err := catalog.ReadDiscovery(ctx, r)
	switch {
	case discovery.Serves(o.APIVersion, t.Plural+"/scale"):
		return yes(""), err
	case discovery.Serves(o.APIVersion, t.Plural):
		return noScale, err
	}
	return Verdict{Reason: "the snapshot has no definition of " + t.String()}, err
}
