package cli

import (
	"context"
	"fmt"
	"sync"

	"github.com/spf13/pflag"

	"cmt/analyze/cluster"
	"cmt/analyze/health"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules"
	"cmt/analyze/triage/rules/pack"
	"cmt/snapshot"
)

// A config is what the user has taught the program, by flags or in the configuration
// folder. Every command takes its rules from here.
type config struct {
	healthFile string
	packs      []string
	// own returns the user's rules, which are read on first use.
	own func() ([]*pack.Rule, error)
}

func (c *config) bind(flags *pflag.FlagSet) {
	flags.StringVar(&c.healthFile, "health-config", "", "`file` of further rules for judging health")
	flags.StringArrayVar(&c.packs, "rules", nil, "`file` or folder of your own rules for finding causes")
	c.own = sync.OnceValues(func() ([]*pack.Rule, error) { return loadPacks(configPath("", "rules"), c.packs) })
}

// rules returns the built-in rules and the user's, once [app.clusterOf] or own has succeeded.
func (c *config) rules() []triage.Rule {
	own, _ := c.own()
	return rules.All(own...)
}

// loadPacks reads those of a folder, which may be empty or "", and those that were named.
func loadPacks(folder string, named []string) ([]*pack.Rule, error) {
	var loader pack.Loader
	if folder != "" {
		if _, err := loader.Load(folder); err != nil {
			return nil, err
		}
	}
	for _, path := range named {
		found, err := loader.Load(path)
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, fmt.Errorf("%s holds no rule pack: no file ends in .yaml, .yml or .json", path)
		}
	}
	if len(loader.Rules) == 0 {
		return nil, nil
	}
	return loader.Rules, pack.CheckNames(loader.Rules, rules.All())
}

// healthTable returns the default table, with the user's entries if there are any.
func (c *config) healthTable() (*health.Table, error) {
	table := health.DefaultTable()
	if path := configPath(c.healthFile, "health.yaml"); path != "" {
		file, err := openFile(path)
		if err != nil {
			return nil, fmt.Errorf("health rules: %w", err)
		}
		defer file.Close()
		if table, err = table.Extend(file); err != nil {
			return nil, fmt.Errorf("health rules in %s: %w", path, err)
		}
	}
	return &table, nil
}

// clusterOptions reads all of the configuration, and so finds its mistakes.
func (c *config) clusterOptions() (cluster.Options, error) {
	table, err := c.healthTable()
	if err == nil {
		_, err = c.own()
	}
	// Most commands never run triage, and are spared making its rules.
	diagnose := func(ctx context.Context, model *cluster.Cluster, namespaces []string) (health.Faults, error) {
		return triage.Diagnoser(c.rules())(ctx, model, namespaces)
	}
	return cluster.Options{Health: table, Diagnose: diagnose}, err
}

// clusterOf returns the model of a snapshot, with the user's configuration.
func (a *app) clusterOf(r snapshot.Reader) (*cluster.Cluster, error) {
	opts, err := a.config.clusterOptions()
	if err != nil {
		return nil, err
	}
	return cluster.New(r, opts), nil
}
