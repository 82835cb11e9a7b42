package diagram

import (
	"cmt/analyze/graph"
	"cmt/analyze/graph/excerpt"
	"cmt/analyze/health"
	"cmt/snapshot"
)

// A family is a group of kinds with one colour. Red and amber are kept for trouble.
type family struct{ name, fill string }

var (
	traffic  = family{"traffic", "#cdeedd"}
	workload = family{"workload", "#ddd6fb"}
	pod      = family{"pod", "#d3e6fd"}
	config   = family{"configuration", "#f6f0cf"}
	storage  = family{"storage", "#c9eef3"}
	access   = family{"access and policy", "#f5dcf0"}
	machine  = family{"node and image", "#e3e6ea"}
	other    = family{"other", "#ffffff"}

	families = []family{traffic, workload, pod, config, storage, access, machine, other}
)

func familyOf(ref snapshot.Ref) family {
	switch kind := ref.GroupKind(); kind.Group {
	case "apps", "batch", "autoscaling":
		return workload
	case "rbac.authorization.k8s.io", "policy", "admissionregistration.k8s.io":
		return access
	case "storage.k8s.io", "snapshot.storage.k8s.io":
		return storage
	case "networking.k8s.io", "gateway.networking.k8s.io", "discovery.k8s.io", "route.openshift.io", "apiregistration.k8s.io":
		if kind.Kind == snapshot.NetworkPolicyKind.Kind {
			return access
		}
		return traffic
	case "", graph.ImageKind.Group:
		return coreFamily(kind.Kind)
	}
	return other
}

func coreFamily(kind string) family {
	switch kind {
	case snapshot.ServiceKind.Kind, snapshot.EndpointsKind.Kind:
		return traffic
	case snapshot.ReplicationControllerKind.Kind:
		return workload
	case snapshot.PodKind.Kind:
		return pod
	case snapshot.ConfigMapKind.Kind, snapshot.SecretKind.Kind:
		return config
	case snapshot.PVKind.Kind, snapshot.PVCKind.Kind:
		return storage
	case snapshot.ServiceAccountKind.Kind, snapshot.ResourceQuotaKind.Kind, snapshot.LimitRangeKind.Kind:
		return access
	case snapshot.NodeKind.Kind, graph.ImageKind.Kind:
		return machine
	}
	return other
}

// A frame shows health or absence.
type frame struct {
	name, color string
	width       float64
	dashed      bool
}

const (
	inkColor   = "#1f2937"
	quietColor = "#5b6573"
	lineColor  = "#8b95a3"
)

var (
	healthy     = frame{string(health.Healthy), "#3f9d68", 1, false}
	progressing = frame{string(health.Progressing), "#b45f06", 2.5, false}
	degraded    = frame{string(health.Degraded), "#d11a1a", 2.5, false}
	suspended   = frame{string(health.Suspended), "#4b5bd6", 2, false}
	unknown     = frame{string(health.Unknown), lineColor, 1, false}
	missing     = frame{"missing", degraded.color, 2.5, true}
	dispensable = frame{"missing, but optional", quietColor, 1, true}
	notCaptured = frame{"not captured", quietColor, 1, true}

	frames = []frame{healthy, progressing, degraded, suspended, unknown, missing, dispensable, notCaptured}
)

func frameOf(n *excerpt.Node) frame {
	switch {
	case n.Presence == graph.Missing && n.Optional:
		return dispensable
	case n.Presence == graph.Missing:
		return missing
	case n.Presence == graph.NotCaptured:
		return notCaptured
	}
	for _, f := range frames {
		if f.name == string(n.Health) {
			return f
		}
	}
	return unknown
}
