package health

import "cmt/snapshot/words"

func evaluateClaim(s *subject) Verdict {
	switch phase := s.status.Get("phase").Str; phase {
	case "Bound":
		return s.boundClaim()
	case "Lost":
		return Degraded.because("lost its volume %s", s.spec.Get("volumeName").Str)
	case "Pending":
		// Until a provisioner is named, the claim may be waiting for its first
		// consumer, which only its StorageClass tells.
		provisioner := firstText(s.meta.Get("annotations"),
			`volume\.kubernetes\.io/storage-provisioner`, `volume\.beta\.kubernetes\.io/storage-provisioner`)
		if provisioner == "" {
			return Verdict{Progressing, "Pending: waiting for a volume, or for a first consumer"}
		}
		return s.waiting(s.created(), startupTimeout, "Pending: waiting for "+provisioner+" to provision a volume")
	default:
		return Unknown.because("has the phase %q", phase)
	}
}

func (s *subject) boundClaim() Verdict {
	v := Healthy.because("bound to %s", s.spec.Get("volumeName").Str)
	for _, c := range s.conditions {
		switch {
		case !c.IsTrue():
		case s.meaningOf(c) == fault:
			return Verdict{Degraded, c.String()}
		case c.Type == "Resizing" || c.Type == "FileSystemResizePending" || c.Type == "ModifyingVolume":
			v = Verdict{Progressing, c.String()}
		}
	}
	return v
}

func evaluateVolume(s *subject) Verdict {
	switch phase := s.status.Get("phase").Str; phase {
	case "Available", "Bound", "Released":
		return Verdict{Healthy, phase}
	case "Pending":
		return s.waiting(s.created(), startupTimeout, phase)
	case "Failed":
		return Verdict{Degraded, words.Joined(phase, firstText(s.status, "message", "reason"))}
	default:
		return Unknown.because("has the phase %q", phase)
	}
}

func evaluateAttachment(s *subject) Verdict {
	for _, field := range []string{"attachError", "detachError"} {
		if failure := s.status.Get(field); failure.IsObject() {
			return Verdict{Degraded, words.Joined(field, failure.Get("message").Str)}
		}
	}
	if s.status.Get("attached").Bool() {
		return Healthy.because("attached to %s", s.spec.Get("nodeName").Str)
	}
	return s.waiting(s.created(), startupTimeout, "not attached to "+s.spec.Get("nodeName").Str)
}
