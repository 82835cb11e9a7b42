package admission

import (
	"fmt"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
)

var evaluator = sync.OnceValues(func() (policy.Evaluator, error) {
	return policy.NewEvaluator(policy.DefaultChecks(), nil)
})

// CheckSecurity says how a pod breaks the Pod Security level that a namespace's
// labels enforce, or returns "". Exemptions are in no object, and so unknown.
func CheckSecurity(namespaceLabels map[string]string, pod *corev1.Pod) (level, violations string) {
	privileged := api.LevelVersion{Level: api.LevelPrivileged, Version: api.LatestVersion()}
	enforced, _ := api.PolicyToEvaluate(namespaceLabels,
		api.Policy{Enforce: privileged, Audit: privileged, Warn: privileged})
	checks, err := evaluator()
	if err != nil {
		return "", ""
	}
	result := policy.AggregateCheckResults(checks.EvaluatePod(enforced.Enforce, &pod.ObjectMeta, &pod.Spec))
	if result.Allowed {
		return "", ""
	}
	return fmt.Sprint(enforced.Enforce.Level), strings.Join(result.ForbiddenReasons, ", ")
}
