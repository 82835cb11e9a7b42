package kept

import "cmt/analyze/triage"

func nodeLogs(p *triage.Pass) []*triage.Observation { return nil }
