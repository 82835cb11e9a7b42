package kept

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/analyze/triage/rules/pack"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

const diskFailing = "log-disk-failing"

// partition matches what follows a disk's name in that of a partition, or of its journal.
var partition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:sd|vd|xvd)[a-z]+|nvme\d+n\d+|dm-\d+|rbd\d+)(p?\d+)?(-\d+)?$`)
})

// diskOf gives "sdb" for "sdb1-8", since each layer of the kernel names one fault in its own way.
func diskOf(device string) string { return partition().ReplaceAllString(device, "$1") }

func deviceOf(m pack.Match) string { return diskOf(m.Groups["device"]) }

// remounted returns the disk whose filesystem a line of the kernel mounts or unmounts, or "".
func remounted(line string) string {
	before, after, found := strings.Cut(line, "): ")
	if !found || !facts.ContainsAny(after, "mounted filesystem", "unmounting filesystem", "Unmounting Filesystem",
		"Ending clean mount") {
		return ""
	}
	_, device, _ := strings.Cut(before, "(")
	return diskOf(device)
}

// blameDisk names the pod whose process met a disk's errors, and takes in its claims that are being deleted.
func blameDisk(p *triage.Pass, made *triage.Observation, node, who string, m pack.Match) {
	disk := deviceOf(m)
	made.Message = fmt.Sprintf("disk %s of %s is failing", disk, who)
	made.WithFix("See what is on it with %s on the node, and check the storage behind it. Once that is "+
		"well, delete the pods that use it, so that it is mounted anew.", words.Command("lsblk", "/dev/"+disk))
	_, process, _ := strings.Cut(m.Record.Raw, " comm ")
	process, _, _ = strings.Cut(process, ":")
	users := facts.Filter(claimUsers(p)[node], func(n *graph.Node) bool { return runs(p.Read(n), process) })
	if len(users) != 1 || made.Severity == triage.Info {
		return
	}
	pod := users[0]
	made.Message = fmt.Sprintf("the volume of pod %s/%s is failing, on disk %s of %s",
		pod.Namespace, pod.Name, disk, who)
	made.Harms = []*graph.Node{pod}
	made.WithEvidence(fmt.Sprintf("the process %s goes by the name of a container of pod %s, and of no other "+
		"there with a claim", process, pod.Name)).
		WithFix("Check the storage behind the volume. Once that is well, have it mounted anew: %s.",
			phrase.Kubectl("delete", pod.Ref))
	for _, claim := range facts.OfKind(p.Graph.Targets(pod, graph.Mounts), snapshot.PVCKind) {
		if claim.Presence == graph.Present && claim.Deleting {
			deleted := facts.TimeOf(p.Read(claim).Get("metadata.deletionTimestamp"))
			made.Harms = append(made.Harms, claim)
			made.Message += ", and its claim was deleted " + phrase.Ago(p.Clock, deleted) + " while in use"
			made.WithFix("The volume may be gone. Let the claim %s go with %s, and see that a new one is made.",
				claim.Name, phrase.Kubectl("delete", pod.Ref))
		}
	}
}

// claimUsers holds, by node, the pods that mount a claim.
var claimUsers = triage.Shared(func(p *triage.Pass) map[string][]*graph.Node {
	byNode := map[string][]*graph.Node{}
	for _, n := range p.List(snapshot.PodKind).Items {
		if n.Pod.Node != "" && !n.Pod.Finished() &&
			len(facts.OfKind(p.Graph.Targets(n, graph.Mounts), snapshot.PVCKind)) > 0 {
			byNode[n.Pod.Node] = append(byNode[n.Pod.Node], n)
		}
	}
	return byNode
})

// runs reports whether a process is named after one of a pod's containers, as "mysqld" is.
func runs(pod triage.Object, process string) bool {
	const shortest = 4
	return slices.ContainsFunc(pod.FullPod().Spec.Containers, func(c corev1.Container) bool {
		return min(len(c.Name), len(process)) >= shortest &&
			(strings.HasPrefix(process, c.Name) || strings.HasPrefix(c.Name, process))
	})
}
