package ask

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"cmt/analyze/cluster"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/pack"
	"cmt/snapshot/textfile"
)

// Trials are the result of [TestRules].
type Trials struct {
	Trials []pack.Trial `json:"trials"`
	// Untested names the rules that have no sample to match.
	Untested []string `json:"untested"`
}

// TestRules holds each rule against its samples. A sample that is no log is a SOURCE, for open.
func TestRules(
	ctx context.Context, rules []*pack.Rule, open func(context.Context, string) (*cluster.Cluster, error),
) (a Answer[Trials], _ error) {
	for _, rule := range rules {
		trials, err := rule.FileTrials()
		if err != nil {
			return a, err
		}
		for i, t := range trials {
			if trials[i].Message, err = tryFile(ctx, rule, t.Sample, open); err != nil {
				return a, fmt.Errorf("a sample of %s: %w", rule.Name, err)
			}
		}
		trials = append(rule.Trials(), trials...)
		if !slices.ContainsFunc(trials, func(t pack.Trial) bool { return !t.LookAlike }) {
			a.Result.Untested = append(a.Result.Untested, rule.Name)
		}
		a.Result.Trials = append(a.Result.Trials, trials...)
	}
	a.Negative = slices.ContainsFunc(a.Result.Trials, func(t pack.Trial) bool { return !t.Passed() })
	a.Incomplete = len(a.Result.Untested) > 0
	return a, nil
}

// tryFile returns what a rule says of a sample, or "".
func tryFile(
	ctx context.Context, rule *pack.Rule, path string, open func(context.Context, string) (*cluster.Cluster, error),
) (string, error) {
	if filepath.Ext(path) == ".log" {
		data, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		if data, err = textfile.DecodeStrict(data); err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		return rule.Try(string(data)), nil
	}
	c, err := open(ctx, path)
	if err != nil {
		return "", err
	}
	report, err := triage.Analyze(ctx, c, triage.Options{Rules: pack.Compile([]*pack.Rule{rule})})
	if err != nil || len(report.Findings) == 0 {
		return "", err
	}
	return report.Findings[0].Message, nil
}
