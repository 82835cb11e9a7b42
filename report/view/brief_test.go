package view

import (
	"strings"
	"testing"
)

func TestALongErrorIsPrintedOnce(t *testing.T) {
	long := "cannot create role: " + strings.Repeat("a field is wrong: ", 10) + "it is invalid"
	message := "InstallPlan one: Installed=False: " + long
	for line, want := range map[string]string{
		"Subscription two: InstallPlanFailed=True: " + long: "Subscription two: InstallPlanFailed=True: (as above)",
		"Installed=False: " + long:                          "(as above)",
		"Failed=True: " + long + ", and more":               "Failed=True: " + long + ", and more",
		"Failed=True: it is invalid":                        "Failed=True: it is invalid",
	} {
		if got := unrepeated(line, message); got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}
