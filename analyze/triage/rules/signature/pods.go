package signature

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"cmt/analyze/graph"
	"cmt/analyze/logs"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// containerOf returns the spec of the container that logged an error, or as much as its name.
func containerOf(pod triage.Object, o *triage.Observation) corev1.Container {
	name := o.Logged.Container
	if declared := logs.Containers(pod.Object); name == snapshot.UnknownContainer && len(declared) > 0 {
		name = declared[0]
	}
	for _, c := range slices.Concat(pod.FullPod().Spec.Containers, pod.FullPod().Spec.InitContainers) {
		if c.Name == name {
			return c
		}
	}
	return corev1.Container{Name: name}
}

// workingArchitectures are those on which a workload has a ready pod.
var workingArchitectures = triage.SharedBy(func(p *triage.Pass, workload *graph.Node) (all []string) {
	for _, n := range facts.Filter(facts.PodsOf(p, workload), facts.IsReady) {
		if arch := facts.ArchitectureOf(p, n); arch != "" && !slices.Contains(all, arch) {
			all = append(all, arch)
		}
	}
	return all
})

// architectures names the node's, and those on which the workload does run.
//
//nolint:unparam // It is an enricher.
func architectures(p *triage.Pass, pod triage.Object, o *triage.Observation) (confirmed bool) {
	arch, c := facts.ArchitectureOf(p, pod.Node), containerOf(pod, o)
	if arch == "" || !strings.Contains(strings.ToLower(o.Logged.Line), "exec format") {
		return false
	}
	o.Message = fmt.Sprintf("container %s is not built for %s, the architecture of node %s", c.Name, arch, pod.Pod.Node)
	o.WithFix("Build %s for %s. If the command is a script, see that it begins with #!.", cmp.Or(c.Image, "the image"),
		arch)
	if workload := p.Graph.Find(o.Subject); workload != nil {
		if working := workingArchitectures(p, workload); len(working) > 0 && !slices.Contains(working, arch) {
			o.WithEvidence("its pods are ready on nodes with "+phrase.Some(working)).
				WithFix("Build %s for %s too, or add the nodeSelector %s: %s.", cmp.Or(c.Image, "the image"), arch,
					corev1.LabelArchStable, working[0])
		}
	}
	return false
}

// mountOf returns the mount that a path lies under, which is zero if there is none.
func mountOf(c corev1.Container, path string) (deepest corev1.VolumeMount) {
	for _, m := range c.VolumeMounts {
		if strings.HasPrefix(path+"/", strings.TrimSuffix(m.MountPath, "/")+"/") &&
			len(m.MountPath) > len(deepest.MountPath) {
			deepest = m
		}
	}
	return deepest
}

// claimUnder returns the claim that holds a path, or with no path, the container's only one, or else "".
func claimUnder(pod triage.Object, c corev1.Container, path string) string {
	var claims []string
	for _, v := range pod.FullPod().Spec.Volumes {
		mounted := slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == v.Name })
		if v.PersistentVolumeClaim != nil && (path == "" && mounted || mountOf(c, path).Name == v.Name) {
			claims = append(claims, v.PersistentVolumeClaim.ClaimName)
		}
	}
	if len(claims) != 1 {
		return ""
	}
	return claims[0]
}

// deniedVolume names the claim whose files the container may not use.
func deniedVolume(_ *triage.Pass, pod triage.Object, o *triage.Observation) (confirmed bool) {
	c, path := containerOf(pod, o), o.Logged.Groups["path"]
	if strings.HasPrefix(path, ".") {
		path = "" // Only the image knows the working directory.
	}
	switch claim := claimUnder(pod, c, path); {
	case claim == "" || o.Logged.Groups["port"] != "":
	case path == "":
		o.Message += ", probably on the mounted volume of claim " + claim
	default:
		o.Message += ", on the mounted volume of claim " + claim
	}
	return false
}

// fullVolume names the claim that is full.
//
//nolint:unparam // It is an enricher.
func fullVolume(_ *triage.Pass, pod triage.Object, o *triage.Observation) (confirmed bool) {
	c, path := containerOf(pod, o), o.Logged.Groups["path"]
	claim := claimUnder(pod, c, path)
	if claim == "" {
		return false
	}
	if path != "" {
		o.Message = fmt.Sprintf("container %s cannot write to %s, because the volume of claim %s is full", c.Name,
			path, claim)
	}
	o.WithFix("Free space on the volume, or raise spec.resources.requests.storage: %s",
		phrase.Command("kubectl edit pvc %s -n %s", claim, pod.Namespace))
	return false
}

// readOnlyMount names the setting that makes a path read-only.
func readOnlyMount(_ *triage.Pass, pod triage.Object, o *triage.Observation) (confirmed bool) {
	c, path := containerOf(pod, o), o.Logged.Groups["path"]
	switch mount := mountOf(c, path); {
	case path == "":
	case mount.ReadOnly:
		o.Message += ", as volume " + mount.Name + " is mounted readOnly"
		o.WithFix("Take readOnly off the mount of volume %s, or have the program write elsewhere.", mount.Name)
	case mount.Name == "" && c.SecurityContext != nil && ptr.Deref(c.SecurityContext.ReadOnlyRootFilesystem, false):
		o.Message += ", as it has readOnlyRootFilesystem"
	}
	return false
}

// loginSource names the Secrets from which the password may come.
func loginSource(p *triage.Pass, pod triage.Object, o *triage.Observation) (confirmed bool) {
	secrets := facts.SecretsOf(p, pod.Node)
	if len(secrets) > 0 {
		o.Fix = strings.Replace(o.Fix, "that it is given", "in Secret "+phrase.Some(secrets), 1)
	}
	if pod.Pod.Finished() { // A Job has no rollout to restart.
		o.Fix, _, _ = strings.Cut(o.Fix, " After changing")
	}
	return false
}
