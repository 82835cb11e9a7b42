package mcpserver

import (
	"cmp"
	"context"
	"fmt"

	"cmt/analyze/ask"
	"cmt/analyze/netpol"
	"cmt/analyze/rbac"
	"cmt/report/term"
	"cmt/report/view"
)

func (s *server) addAccessTools() {
	add(s, tool[reachArgs]{
		name: "reach", run: reach, try: `from "shop/deploy/web" and to "shop/svc/db"`,
		description: "Says whether a connection gets through, and where it stops: DNS, the Service's port, " +
			"endpoints, the target port, and NetworkPolicies. Use it for timeouts and refused connections.",
	})
	add(s, tool[canIArgs]{
		name: "can-i", run: canI,
		try: `as "system:serviceaccount:shop:web", verb "list", target "pods" and namespace "shop"`,
		description: "Says whether RBAC allows a user something, by which binding, or what comes nearest. Use it for " +
			`"forbidden" errors. With no verb and target it lists all that the user may do.`,
	})
}

type reachArgs struct {
	From     string `json:"from" jsonschema:"[NAMESPACE/]TYPE/NAME of a pod, workload, Service or Ingress, or an IP"`
	To       string `json:"to" jsonschema:"likewise, or a DNS name or a URL, as in db.shop.svc:5432"`
	Port     uint16 `json:"port,omitempty" jsonschema:"without it, the open ports are listed"`
	Protocol string `json:"protocol,omitempty" jsonschema:"of the port; default TCP"`
	inNamespaces
	format
	fromSource
}

func reach(ctx context.Context, c *call, args reachArgs) error {
	opts := ask.ReachOptions{From: args.From, To: args.To, Namespaces: args.namespaces()}
	if args.Port != 0 {
		port, err := netpol.ParsePort(fmt.Sprintf("%d/%s", args.Port, cmp.Or(args.Protocol, "TCP")))
		if err != nil {
			return err
		}
		opts.Port = &port
	}
	answer, err := ask.Reach(ctx, c.Cluster, opts)
	return show(c, answer, err, args.format, view.Reach)
}

type canIArgs struct {
	As            string `json:"as" jsonschema:"the user; a ServiceAccount is system:serviceaccount:NAMESPACE:NAME"`
	AsGroup       string `json:"as_group,omitempty" jsonschema:"the user's groups, with commas"`
	Verb          string `json:"verb,omitempty"`
	Target        string `json:"target,omitempty" jsonschema:"TYPE, TYPE/NAME, or a URL such as /healthz"`
	Subresource   string `json:"subresource,omitempty" jsonschema:"such as log or scale"`
	Namespace     string `json:"namespace,omitempty" jsonschema:"default the namespace default"`
	AllNamespaces bool   `json:"all_namespaces,omitempty" jsonschema:"ask for the whole cluster"`
	format
	fromSource
}

func canI(ctx context.Context, c *call, args canIArgs) error {
	opts := ask.AccessOptions{
		User: args.As, Groups: commaList(args.AsGroup), Verb: args.Verb, Target: args.Target,
		Subresource: args.Subresource, Namespace: args.Namespace, AllNamespaces: args.AllNamespaces,
	}
	switch {
	case args.As == "":
		return ask.UsageError("as is empty")
	case args.Verb == "" && args.Target == "":
		answer, err := ask.Permissions(ctx, c.Cluster, opts)
		return show(c, answer, err, args.format, func(out term.Screen, all rbac.Access) {
			view.Permissions(out, all, true)
		})
	case args.Verb == "" || args.Target == "":
		return ask.UsageError("give both verb and target, or neither")
	}
	answer, err := ask.CanI(ctx, c.Cluster, opts)
	return show(c, answer, err, args.format, view.Decision)
}
