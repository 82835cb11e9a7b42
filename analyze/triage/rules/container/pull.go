package container

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot/words"
)

var pullReasons = []string{
	"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull",
	"RegistryUnavailable", "ImageInspectError", "SignatureValidationFailed",
}

// A pull is one that fails.
type pull struct {
	container
	image string
	// answer is the runtime's error, if it is known.
	answer string
}

var (
	// pullLayers matches what the kubelet and containerd put before the error.
	pullLayers = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(Back-off pulling image|[Ff]ailed to pull( and unpack)? image|` +
			`failed to resolve (reference|image))( "[^"]*")?(: |$)|ErrImagePull: |rpc error: code = \w+ desc = `)
	})
	urls = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`https?://[^\s"]*[^\s":]`) })
)

func pullOf(p *triage.Pass, k container) pull {
	f := pull{container: k, image: cmp.Or(k.spec.Image, k.Image)}
	f.answer = pullLayers().ReplaceAllString(k.waiting().Message, "")
	// Before 1.32, the back-off's message does not repeat the error.
	for _, w := range k.warnings(p, time.Time{}, "Failed") {
		rest, found := strings.CutPrefix(w.Message, `Failed to pull image "`)
		image, _, _ := strings.Cut(rest, `"`)
		if found && f.answer == "" && (f.image == "" || image == f.image || image == f.image+":latest") {
			f.image, f.answer = cmp.Or(f.image, image), pullLayers().ReplaceAllString(w.Message, "")
		}
	}
	return f
}

// says reports whether the answer holds one of the parts, outside of names: an image may well be "authorization".
func (f pull) says(parts ...string) bool {
	repository, _, _ := strings.Cut(f.image[strings.LastIndex(f.image, "/")+1:], ":")
	said := strings.NewReplacer(f.image, "", "/"+repository, "").Replace(urls().ReplaceAllString(f.answer, ""))
	return facts.ContainsAny(strings.ToLower(said), parts...)
}

const dockerHub = "docker.io"

func (f pull) registry() string {
	host, _, found := strings.Cut(f.image, "/")
	if !found || !strings.ContainsAny(host, ".:") && host != "localhost" {
		return dockerHub
	}
	return host
}

// isOfficial reports whether the image is in Docker Hub's library, all of which is public.
func (f pull) isOfficial() bool {
	name := strings.TrimPrefix(strings.TrimPrefix(f.image, dockerHub+"/"), "library/")
	return !strings.Contains(name, "/") && f.registry() == dockerHub
}

// specFault finds what is wrong before any registry is asked.
func (f pull) specFault(p *triage.Pass) diagnosis {
	switch reason := f.waiting().Reason; {
	case f.image == "auto":
		return diagnose("Istio has not injected the pod, and so has not replaced this placeholder",
			"See that istiod is up, and that its webhook selects the pod or namespace %s. Then run %s.",
			f.of.Namespace, phrase.Kubectl("delete", f.of.Ref))
	case reason == "InvalidImageName":
		return diagnose("its name is invalid", "Correct it: %s.", f.setImage(p))
	case reason == "ErrImageNeverPull":
		return diagnose("it is not on the node, and its pull policy is Never",
			"Load the image on %s, or change imagePullPolicy: %s.", facts.NodeOf(f.of.Node), f.edit(p))
	}
	return diagnosis{}
}

// sharedFault finds what is wrong with the node or the registry, whatever the image.
func (f pull) sharedFault(p *triage.Pass) diagnosis {
	node, registry := facts.NodeOf(f.of.Node), f.registry()
	switch {
	case f.says("no space left on device", "disk quota exceeded"):
		return diagnose("the disk of "+node+" is full",
			"Free or enlarge it; crictl rmi --prune there removes unused images.")
	case f.says("pull qps exceeded"):
		return diagnose("the kubelet limits how many pulls start at once", "Wait, or raise its registryPullQPS.")
	case f.says("no such host", "name resolution", "server misbehaving") || f.says("lookup ") && f.says(":53"):
		return diagnose("the name of registry "+registry+" does not resolve in DNS",
			"If the name is right, check the resolver of %s. Otherwise correct it: %s.", node, f.setImage(p))
	case f.says("x509: "):
		return diagnose("the certificate of registry "+registry+" is not accepted",
			"Renew the certificate, or give its CA to the container runtime on each node.")
	case f.says("http response to https client"):
		return diagnose("registry "+registry+" speaks plain HTTP",
			"Give it a certificate, or allow HTTP for it in the container runtime on each node.")
	case f.says("toomanyrequests", "too many requests", "rate limit"):
		return diagnose("registry "+registry+" limits the rate of pulls",
			"Pull with an account, through imagePullSecrets, or from a mirror: %s.", f.edit(p))
	case f.isAbsent():
	case f.says("i/o timeout", "connection refused", "no route to host", "network is unreachable", "handshake timeout",
		"connection reset", "connection timed out", "proxyconnect", "client.timeout"):
		return diagnose("registry "+registry+" cannot be reached",
			"Check that it is up, and the firewall and proxy between it and %s.", node)
	case f.says("500 internal", "502 bad", "503 service", "504 gateway", "registry is unavailable"):
		return diagnose("registry "+registry+" is failing",
			"See to the registry, or pull from another: %s.", f.setImage(p))
	}
	return diagnosis{}
}

// isAbsent holds even beside a refusal: the kubelet tries each credential and lists
// every error, so one of them was good enough to be told.
func (f pull) isAbsent() bool {
	return f.says(": not found", "404 not found", "manifest unknown", "name unknown", "not found: ") ||
		strings.HasSuffix(f.answer, " not found") || f.isOfficial() && f.says("repository does not exist")
}

// imageFault finds what is wrong with the image itself.
func (f pull) imageFault(p *triage.Pass) diagnosis {
	switch {
	case f.says("no match for platform", "no matching manifest for", "no image found in"):
		return diagnose("it is not built for the platform of "+facts.NodeOf(f.of.Node)+platformOf(p, f.of.Node),
			"Build it for that platform, or select nodes by kubernetes.io/arch: %s.", f.edit(p))
	case f.waiting().Reason == "SignatureValidationFailed" ||
		f.says("signature validation failed", "source image rejected"):
		return diagnose("the node's policy rejects its signature",
			"Sign the image, or use one that is: %s.", f.setImage(p))
	case f.says("no longer supported since containerd"):
		return diagnose("its format is too old for the runtime", "Build and push it again.")
	}
	return diagnosis{}
}

func platformOf(p *triage.Pass, pod *graph.Node) string {
	if arch := facts.ArchitectureOf(p, pod); arch != "" {
		return " (" + arch + ")"
	}
	return ""
}

func (f pull) setImage(p *triage.Pass) string { return f.set(p, "image", f.Name+"=IMAGE") }

// blameCredentials words a refusal. The kubelet goes on without a pull Secret that is missing,
// so that is the cause only if the registry refuses.
func (f pull) blameCredentials(p *triage.Pass, o *triage.Observation) {
	create := func(name string) string {
		return words.Command("kubectl", "create", "secret", "docker-registry", name, "-n", f.of.Namespace,
			"--docker-server="+f.registry(), "--docker-username=USER", "--docker-password=TOKEN")
	}
	secrets := p.Graph.Targets(f.of.Node, graph.PullsWith)
	if at := slices.IndexFunc(secrets, isMissing); at >= 0 {
		o.Subject, o.SharedCause = secrets[at].Ref, ""
		o.Message = fmt.Sprintf("cannot pull image %s: pull Secret %s is missing", f.image, o.Subject.Name)
		o.WithFix("Run %s.", create(o.Subject.Name))
		return
	}
	if f.answer == "" {
		return
	}
	o.Message = fmt.Sprintf("cannot pull image %s, for want of credentials: %s", f.image, phrase.Brief(f.answer))
	o.WithFix("If the name is right, run %s, and add that to imagePullSecrets: %s.", create("NAME"), f.edit(p))
	if names := phrase.Some(facts.Names(secrets)); names != "" {
		o.Message += "; it pulls with Secret " + names
		o.WithFix("If the name is right, renew the credentials for %s in Secret %s, or let them read this image.",
			f.registry(), names)
	}
}

func isMissing(n *graph.Node) bool { return n.Presence == graph.Missing }

func imagePull(p *triage.Pass, k container) *triage.Observation {
	reason := k.waiting().Reason
	if !slices.Contains(pullReasons, reason) {
		return nil
	}
	f := pullOf(p, k)
	warnings := k.warnings(p, time.Time{}, "Failed", "FailedToRetrieveImagePullSecret")
	o := facts.ObservePod(p, k.of.Node, triage.Cause, "cannot pull an image (%s)", reason).
		WithEvidence(k.evidence()).
		WithEvidence(phrase.Warnings(p.Clock, warnings)...).
		WithFix("Read the error in its Events: %s.", phrase.Kubectl("describe", k.of.Ref))
	if f.image == "" {
		return o
	}
	o.SharedCause = k.of.Namespace + " " + f.image
	d, raw := f.specFault(p), ""
	if d.cause == "" {
		d, raw = f.imageFault(p), phrase.Brief(f.answer)
	}
	if d.cause == "" {
		d = f.sharedFault(p)
		o.Likeness = d.cause
	}
	if d.cause == "" && f.isAbsent() {
		d, raw = diagnose("not found", "Push it, or correct its name or tag: %s.", f.setImage(p)), ""
	}
	o.Message = words.Joined("cannot pull image "+f.image, d.cause, raw)
	switch {
	case d.cause != "":
		o.Fix = d.fix
	case f.answer == "" || f.says("authoriz", "authoris", "authenticat", "denied", "forbidden", "credentials"):
		f.blameCredentials(p, o)
	default:
		o.WithFix("Try the pull on %s, with %s, and read the runtime's log.",
			facts.NodeOf(k.of.Node), words.Command("crictl", "pull", f.image))
	}
	return o
}
