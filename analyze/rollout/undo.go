package rollout

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/diff/fields"
	"cmt/snapshot"
	"cmt/snapshot/workload"
)

// A Rollback is what going back to a revision would do. It holds no patch, since
// that could carry a redacted value into a cluster: its commands have the
// cluster take the template from its own copy.
type Rollback struct {
	Object     snapshot.Ref `json:"object"`
	ToRevision int64        `json:"toRevision"`
	// Changes lead from the present pod template to that of the revision.
	Changes []fields.Change `json:"changes"`
	// Annotations holds the changes to a Deployment's own, which go back with the template.
	Annotations []fields.Change `json:"annotations"`
	// Paused says that the Deployment has to be resumed first.
	Paused bool `json:"paused"`
	// Commands holds the words of each kubectl command, or none if nothing would change.
	Commands [][]string `json:"commands"`
}

// Undo plans a rollback to a revision, or with 0, to the one before the latest.
func (h *History) Undo(toRevision int64) (*Rollback, error) {
	if toRevision == 0 {
		if len(h.Revisions) < 2 {
			return nil, fmt.Errorf("%s has no earlier revision in the snapshot", h.Object)
		}
		toRevision = h.Revisions[len(h.Revisions)-2].Number
	}
	target, err := h.Find(toRevision)
	if err != nil {
		return nil, err
	}
	plan := &Rollback{
		Object: h.Object, ToRevision: toRevision, Paused: h.workload.Get("spec.paused").Bool(),
		Changes: fields.CompareTemplates(workload.Template(h.workload), gjson.Parse(target.Template)),
	}
	if len(plan.Changes) == 0 {
		return plan, nil
	}
	if h.Object.GroupKind() == snapshot.DeploymentKind {
		plan.Annotations = fields.Compare(h.workload.Get("metadata.annotations"), target.annotations, fields.Options{Skip: staysOnRollback})
	}
	if plan.Paused {
		plan.Commands = append(plan.Commands, h.command("resume"))
	}
	// The number is spelt out, since the cluster may have moved on since the capture.
	plan.Commands = append(plan.Commands, append(h.command("undo"), fmt.Sprint("--to-revision=", toRevision)))
	return plan, nil
}

// staysOnRollback holds for the annotations in which kubectl and the controller keep their books.
func staysOnRollback(annotation fields.Path) bool {
	key := annotation.Back(0)
	return key == corev1.LastAppliedConfigAnnotation || key == appsv1.DeprecatedRollbackTo || strings.HasPrefix(key, "deployment.kubernetes.io/")
}

func (h *History) command(verb string) []string {
	command := []string{"kubectl", "rollout", verb, strings.ToLower(h.Object.Kind) + "/" + h.Object.Name}
	if h.Object.Namespace != "" {
		command = append(command, "-n", h.Object.Namespace)
	}
	return command
}
