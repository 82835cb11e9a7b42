package logs

import (
	"context"
	"path"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

// An Origin is a file, and who wrote it.
type Origin struct {
	File
	// Workload is the pod's workload, or else the file's [File.Object].
	Workload snapshot.Ref
	// Labels are the pod's.
	Labels snapshot.Labels

	role role
	// replicas counts the pods for which a log of that role was read.
	replicas int
	// began is the time of the file's first record.
	began time.Time
}

// A role is what the logs of replicas have in common, as do those of one writer in two snapshots.
type role struct {
	workload  snapshot.Ref
	container string
}

// Origins says who wrote each file.
func Origins(ctx context.Context, r snapshot.Reader, w *pods.Workloads, files []File) ([]Origin, error) {
	namespaces := sets.New[string]()
	for _, f := range files {
		namespaces.Insert(f.Namespace)
	}
	all, err := r.List(ctx, snapshot.Query{Kind: snapshot.PodKind, Namespaces: sets.List(namespaces)})
	if err != nil {
		return nil, err
	}
	byName := make(map[podKey]*snapshot.Entry, len(all))
	for i, p := range all {
		byName[podKey{p.Namespace, p.Name}] = &all[i]
	}
	origins := make([]Origin, len(files))
	replicas := map[role]sets.Set[string]{}
	for i, f := range files {
		o := originOf(f, byName[podKey{f.Namespace, f.Pod}], w)
		if replicas[o.role] == nil {
			replicas[o.role] = sets.New[string]()
		}
		replicas[o.role].Insert(f.Pod)
		origins[i] = o
	}
	for i, o := range origins {
		origins[i].replicas = len(replicas[o.role])
	}
	return origins, nil
}

// originOf takes a nil pod for a file whose pod is not known.
func originOf(f File, pod *snapshot.Entry, w *pods.Workloads) Origin {
	o := Origin{File: f, Workload: f.Object()}
	if pod != nil {
		o.Workload, o.Labels = w.Of(*pod), pod.Labels
	}
	o.role = role{o.Workload, f.Container}
	if f.IsKept() {
		o.role.container = path.Base(f.Path)
	}
	// The replicas of a static pod are named for their nodes, which own them.
	if pod != nil && len(pod.Owners) == 1 && pod.Owners[0].Kind == snapshot.NodeKind.Kind {
		o.role.workload.Name = strings.TrimSuffix(pod.Name, "-"+pod.Owners[0].Name)
	}
	return o
}
