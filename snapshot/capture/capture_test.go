package capture

import "testing"

func TestChoiceOfLogs(t *testing.T) {
	for logs, valid := range map[string]bool{LogsFailing: true, LogsNone: true, LogsAll: true, "": false, "None": false} {
		opts := DefaultOptions()
		opts.Logs = logs
		if err := opts.validate(); (err == nil) != valid {
			t.Errorf("Logs %q: got %v", logs, err)
		}
	}
}
