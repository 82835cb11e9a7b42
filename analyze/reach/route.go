package reach

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/address"
	"cmt/analyze/graph"
	"cmt/analyze/netpol"
	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

var openShiftRoute = schema.GroupKind{Group: "route.openshift.io", Kind: "Route"}

// IsRoute reports whether a kind leads requests from outside to Services.
func IsRoute(kind schema.GroupKind) bool {
	return kind == snapshot.IngressKind || kind == openShiftRoute ||
		kind.Group == snapshot.GatewayKind.Group && strings.HasSuffix(kind.Kind, "Route")
}

// A backend is a port of a Service to which a route leads: its number or name, or "" for any.
type backend struct {
	port string
	// ofPods says that the number is the pods', as in OpenShift's Route.
	ofPods bool
}

func (w *walker) routesTo(p corev1.ServicePort) bool {
	return w.routed == nil || slices.ContainsFunc(w.routed, func(b backend) bool {
		number := strconv.Itoa(int(p.Port))
		if b.ofPods && p.TargetPort.String() != "0" {
			number = p.TargetPort.String()
		}
		return b.port == "" || b.port == p.Name || b.port == number
	})
}

func (w *walker) routedPorts() string {
	var ports []string
	for _, b := range w.routed {
		ports = append(ports, cmp.Or(b.port, "any"))
	}
	slices.Sort(ports)
	return words.Some(slices.Compact(ports), mostPorts)
}

// fromRoute walks from the pods that serve a route, through its backend, to a Service or to pods behind one.
func (w *walker) fromRoute(ctx context.Context, route snapshot.Entry, to End) error {
	o, err := snapshot.LoadOne(ctx, w.reader, route, snapshot.Lean)
	if err != nil {
		return err
	}
	relations, err := graph.RelationsOf(ctx, w.reader, o)
	if err != nil {
		return err
	}
	relations = slices.DeleteFunc(relations, func(r graph.Relation) bool {
		return r.Type != graph.RoutesTo || r.Loose || r.To.GroupKind() != snapshot.ServiceKind
	})
	service, err := w.pickBackend(ctx, o, relations, to)
	if err != nil || service == nil {
		return err
	}
	if w.clients, err = w.controllerOf(ctx, o); err != nil {
		return err
	}
	s := step(Route, netpol.Allowed, "it leads to %s, from %s", service.Ref, namesOf(w.clients.members))
	s.Assumed = w.clients.members[0].Anonymous
	w.add(s)
	if err := w.checkGrant(ctx, o, service); err != nil {
		return err
	}
	if to.Object != nil && to.Object != service && to.Object.GroupKind() != snapshot.ServiceKind {
		if err := w.translatePort(ctx, service); err != nil {
			return err
		}
	}
	return w.toService(ctx, address.Name{Service: service}, 0)
}

// pickBackend returns the Service through which a route leads to an end, or adds why there is none.
func (w *walker) pickBackend(
	ctx context.Context, route snapshot.Object, relations []graph.Relation, to End,
) (*snapshot.Entry, error) {
	var picked *snapshot.Entry
	var all []string
	result := netpol.Blocked
	for _, r := range relations {
		all = append(all, r.To.Name)
		service := w.Services.Service(pods.Home(r.To.Namespace), r.To.Name)
		if service == nil {
			isOther := to.Object != nil && to.Object.GroupKind() == snapshot.ServiceKind
			if !isOther && !w.coverage(snapshot.ServiceKind, r.To.Namespace).RulesOut(r.To.Name) {
				result = netpol.Unknown
			}
			continue
		}
		leads, err := w.leadsTo(ctx, service, to, pods.Home(route.Namespace))
		if err != nil {
			return nil, err
		}
		if leads && (picked == nil || picked == service) {
			picked = service
			b := backend{port: r.Port}
			if route.GroupKind() == openShiftRoute {
				b = backend{port: route.Get("spec.port.targetPort").String(), ofPods: true}
			}
			w.routed = append(w.routed, b)
		}
	}
	if len(all) == 0 && route.Partial() {
		result = netpol.Unknown
	}
	if picked == nil {
		slices.Sort(all)
		w.add(step(Route, result, "no backend of %s in the snapshot leads to %s; its Services are: %s",
			w.From, w.To, cmp.Or(words.Some(slices.Compact(all), mostPorts), "none")))
	}
	return picked, nil
}

func (w *walker) leadsTo(ctx context.Context, service *snapshot.Entry, to End, namespace string) (bool, error) {
	if to.Object == nil {
		if ip := (address.Address{Host: to.Host}).IP(); ip.IsValid() {
			named, err := w.Services.At(ip)
			return named == service, err
		}
		return w.Services.Resolve(to.Host, namespace).Service == service, nil
	}
	if to.Object.GroupKind() == snapshot.ServiceKind {
		return to.Object.Ref == service.Ref, nil
	}
	s, err := w.service(ctx, *service)
	if err != nil {
		return false, err
	}
	servers, err := w.groupOf(ctx, to)
	if err != nil {
		return false, err
	}
	return len(s.spec.Selector) > 0 && slices.ContainsFunc(servers.members, func(m *member) bool {
		return m.Namespace == pods.Home(s.Namespace) &&
			labels.SelectorFromValidatedSet(s.spec.Selector).Matches(m.Labels)
	}), nil
}

// translatePort turns a port that was asked of pods into the Service's that leads there.
func (w *walker) translatePort(ctx context.Context, e *snapshot.Entry) error {
	s, err := w.service(ctx, *e)
	if err != nil || w.Port == nil || len(s.serving) == 0 {
		return err
	}
	for _, p := range s.spec.Ports {
		number, _ := s.targetOf(s.serving[0], p)
		if number == w.Port.Number && portOf(p).Protocol == w.Port.Protocol && w.routesTo(p) {
			w.Port = new(portOf(p))
			break
		}
	}
	return nil
}

// controllers gives, for a word in the name of an Ingress's class, the labels of the pods that serve it.
var controllers = []struct{ class, selector string }{
	{"nginx", "app.kubernetes.io/name in (ingress-nginx,rke2-ingress-nginx,nginx-ingress)," +
		"app.kubernetes.io/component notin (admission-webhook,default-backend)"},
	{"traefik", "app.kubernetes.io/name in (traefik,rke2-traefik)"},
	{"haproxy", "app.kubernetes.io/name in (haproxy-ingress,kubernetes-ingress)"},
	{"kong", "app.kubernetes.io/name=kong"},
	{"contour", "app.kubernetes.io/name=contour,app.kubernetes.io/component=envoy"},
	{"istio", "istio=ingressgateway"},
	{"openshift", routerLabel},
}

const routerLabel = "ingresscontroller.operator.openshift.io/deployment-ingresscontroller"

// controllerSelectors lists the selectors that may find the pods which serve a route, the likeliest first.
func controllerSelectors(route snapshot.Object) []string {
	if route.GroupKind() == openShiftRoute {
		return []string{routerLabel + "=" + cmp.Or(route.Get("status.ingress.0.routerName").Str, "default")}
	}
	var selectors []string
	if route.GroupKind() != snapshot.IngressKind {
		for _, gateway := range route.Get("spec.parentRefs.#.name").Array() {
			selectors = append(selectors,
				"gateway.networking.k8s.io/gateway-name="+gateway.Str,
				"gateway.envoyproxy.io/owning-gateway-name="+gateway.Str)
		}
		return selectors
	}
	class := cmp.Or(route.Get("spec.ingressClassName").Str,
		route.Get(`metadata.annotations.kubernetes\.io/ingress\.class`).Str)
	for _, c := range controllers {
		if class == "" || strings.Contains(class, c.class) {
			selectors = append(selectors, c.selector)
		}
	}
	return selectors
}

func (w *walker) controllerOf(ctx context.Context, route snapshot.Object) (*group, error) {
	for _, text := range controllerSelectors(route) {
		selector, err := labels.Parse(text)
		if err != nil {
			continue // A name that is no label's value finds no pod.
		}
		found, err := w.reader.Pods(ctx, snapshot.Query{Labels: selector}, nil)
		if err != nil {
			return nil, err
		}
		if found = slices.DeleteFunc(found, func(p snapshot.Pod) bool { return !isUp(p.PodFacts) }); len(found) > 0 {
			members, err := w.readPods(ctx, found)
			return &group{members: members}, err
		}
	}
	unknown := &member{name: "a controller whose pods were not found", Endpoint: netpol.Endpoint{Anonymous: true}}
	return &group{members: []*member{unknown}}, nil
}
